package assets

import (
	"bytes"
	"encoding/json"
	"regexp"
	"testing"
)

func TestBootstrapKeepsConfigAsData(t *testing.T) {
	description := "</script>\"\u2028`${x}` %s"
	script := Bootstrap(Config{Base: "/文档 a/", Tools: []Tool{{Name: "get_page", Description: description}}})

	_, settings, _ := bytes.Cut(script, []byte("})({\"base\""))
	var got Config
	if err := json.Unmarshal(append([]byte(`{"base"`), bytes.TrimSuffix(settings, []byte(")\n"))...), &got); err != nil {
		t.Fatal(err)
	}
	if got.Base != "/%E6%96%87%E6%A1%A3%20a/" || got.Tools[0].Description != description {
		t.Errorf("the script holds %+v", got)
	}
	if bytes.Contains(script, []byte("</script")) {
		t.Error("the script holds a closing tag")
	}
}

func TestOnlySitesWithCustomToolsGetTheirCode(t *testing.T) {
	for _, custom := range []bool{false, true} {
		if got := bytes.Contains(Bootstrap(Config{Base: "/", Custom: custom}), []byte("tools.json")); got != custom {
			t.Errorf("Custom is %v, and the script asks for the manifest: %v", custom, got)
		}
	}
}

func TestConsoleHasEveryFileThatItLoads(t *testing.T) {
	files := Files()
	references := regexp.MustCompile(`(?:src|href)="([^./"][^"]*)"`).FindAllSubmatch(files[""].Body, -1)
	if len(references) == 0 {
		t.Fatal("the console loads nothing")
	}
	for _, reference := range references {
		if file := files[string(reference[1])]; !file.Console || len(file.Body) == 0 {
			t.Errorf("%s is not a file of the console", reference[1])
		}
	}
	if files["runtime.js"].Console {
		t.Error("disabling the console would remove runtime.js")
	}
}
