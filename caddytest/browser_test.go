package caddytest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/webmcp"
	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"
)

// browserPatience is how long a test waits for something that should happen at once.
const browserPatience = 30 * time.Second

var errNoChromium = errors.New("no Chromium on PATH")

// chromium is the one browser, with native WebMCP, that all tests share.
var chromium = sync.OnceValues(func() (context.Context, error) {
	for _, name := range []string{os.Getenv("WEBMCP_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		allocator, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(path),
			chromedp.DisableGPU,
			chromedp.Flag("no-sandbox", os.Geteuid() == 0),
			chromedp.Flag("enable-blink-features", "WebMCP"),
			chromedp.Flag("disable-component-update", true),
			chromedp.Flag("no-proxy-server", true),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1"),
		)...)
		browser, _ := chromedp.NewContext(allocator)
		afterTests = append(afterTests, func() {
			_ = chromedp.Cancel(browser) // Release kills what this does not close.
			release()
		})
		return browser, chromedp.Do(browser)
	}
	return nil, errNoChromium
})

// lacking skips a test that cannot run on this machine, or fails it where every test must run.
func lacking(t *testing.T, advice string) {
	t.Helper()
	if os.Getenv("WEBMCP_REQUIRE_BROWSER") == "1" {
		t.Fatal(advice)
	}
	t.Skip(advice)
}

// nodeModule returns the path of a file in node_modules.
func nodeModule(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "node_modules", name))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		lacking(t, fmt.Sprintf("this test needs node_modules/%s: install Node.js and run npm ci", name))
	}
	return path
}

// tab is a browser tab with its own cookies and cache. Its methods fail the test when they cannot do their job.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu        sync.Mutex
	responses map[string][]*webmcp.EventToolResponded
	problems  []string
	requests  []string
}

// needBrowser returns the shared browser.
func needBrowser(t *testing.T) context.Context {
	t.Helper()
	browser, err := chromium()
	if errors.Is(err, errNoChromium) {
		lacking(t, "this test needs Chromium 156 or later: install it (Debian: apt-get install chromium), or set WEBMCP_CHROMIUM to its path")
	} else if err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	return browser
}

// newTab opens a blank tab.
func newTab(t *testing.T) *tab {
	t.Helper()
	b := &tab{t: t, responses: map[string][]*webmcp.EventToolResponded{}}
	ctx, cancel := chromedp.NewContext(needBrowser(t), chromedp.WithNewBrowserContext(), chromedp.WithListener(b.record))
	t.Cleanup(cancel)
	b.ctx = ctx
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("opening a tab: %v", err)
	}
	command(b, webmcp.Enable, cdp.Empty{})
	return b
}

// openTab opens a tab on a page.
func openTab(t *testing.T, url string) *tab {
	t.Helper()
	b := newTab(t)
	b.visit(url)
	return b
}

func (b *tab) record(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event := event.(type) {
	case *webmcp.EventToolResponded:
		b.responses[event.InvocationID] = append(b.responses[event.InvocationID], event)
	case *network.EventRequestWillBeSent:
		if !strings.HasSuffix(event.Request.URL, "/favicon.ico") {
			b.requests = append(b.requests, event.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		b.problems = append(b.problems, (&chromedp.ExceptionError{ExceptionDetails: event.ExceptionDetails}).Error())
	case *runtime.EventConsoleAPICalled:
		if event.Type == "error" || event.Type == "warning" {
			var words []string
			for _, arg := range event.Args {
				words = append(words, arg.Description+string(arg.Value))
			}
			b.problems = append(b.problems, strings.Join(words, " "))
		}
	case *log.EventEntryAdded:
		if event.Entry.Level == "error" && event.Entry.Source != "network" {
			b.problems = append(b.problems, event.Entry.Text)
		}
	}
}

// logged returns the page's uncaught exceptions, its console's errors and warnings, and policy violations.
func (b *tab) logged() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.problems)
}

// wantQuiet fails the test if the page has logged a problem.
func (b *tab) wantQuiet() {
	b.t.Helper()
	if problems := b.logged(); len(problems) > 0 {
		b.t.Errorf("the page logged:\n%s", strings.Join(problems, "\n"))
	}
}

// requested returns the URLs that the tab has asked for.
func (b *tab) requested() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.requests)
}

func attempt[T any](b *tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, browserPatience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// act runs a chromedp action.
func act[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	value, err := attempt(b, action)
	if err != nil {
		b.t.Fatalf("%v\nthe page logged: %q", err, b.logged())
	}
	return value
}

// command sends a DevTools command.
func command[P, R any](b *tab, cmd cdp.Command[P, R], params P) R {
	b.t.Helper()
	return act(b, func(ctx context.Context, _ *chromedp.Target) (R, error) { return chromedp.Call(ctx, cmd, params) })
}

func (b *tab) visit(url string) {
	b.t.Helper()
	act(b, chromedp.Navigate(url))
}

// beforeEachPage runs a script in every later document, before the page's own.
func (b *tab) beforeEachPage(script string) {
	b.t.Helper()
	command(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// evalAs returns the value of a JavaScript expression, which may await.
func evalAs[T any](b *tab, expression string) T {
	b.t.Helper()
	return act(b, awaited[T](expression))
}

func awaited[T any](expression string) chromedp.Action[T] {
	return chromedp.Evaluate[T]("(async () => ("+expression+"))()", chromedp.EvalAwaitPromise)
}

// run runs JavaScript statements, which may await.
func (b *tab) run(statements string) {
	b.t.Helper()
	evalAs[bool](b, "await (async () => {"+statements+"\n})(), true")
}

// eventually waits until check finds nothing wrong.
func (b *tab) eventually(check func() (wrong string)) {
	b.t.Helper()
	for deadline := time.Now().Add(browserPatience); ; time.Sleep(20 * time.Millisecond) {
		wrong := check()
		if wrong == "" {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s\nthe page logged: %q", wrong, b.logged())
		}
	}
}

// waitFor waits, across page loads, until a JavaScript expression has the wanted value.
func waitFor[T any](b *tab, expression string, want T) {
	b.t.Helper()
	b.eventually(func() string {
		got, err := attempt(b, awaited[T](expression))
		if err == nil && cmp.Equal(got, want) {
			return ""
		}
		return fmt.Sprintf("%s is %v (error: %v), want %v", expression, got, err, want)
	})
}

// builtinTools are the names that a bare webmcp registers.
var builtinTools = []string{"get_current_page", "get_page", "get_site_info", "grep_docs", "list_pages", "navigate", "search_docs"}

// wantTools waits until the page has exactly these tools.
func (b *tab) wantTools(names ...string) {
	b.t.Helper()
	waitFor(b, `(await document.modelContext.getTools()).map(tool => tool.name).join(" ")`,
		strings.Join(slices.Sorted(slices.Values(names)), " "))
}

// wantBuiltinsAnd waits until the page has the built-in tools, these, and no others.
func (b *tab) wantBuiltinsAnd(names ...string) {
	b.t.Helper()
	b.wantTools(slices.Concat(builtinTools, names)...)
}

// invokeTool stands in for webmcp.InvokeTool, which names the tool by an id that Chromium 156 lacks.
var invokeTool = cdp.Command[map[string]any, webmcp.InvokeToolResult]{Method: webmcp.CommandInvokeTool}

// invoke starts a call as the browser's agent does, and returns its id.
func (b *tab) invoke(name, input string) string {
	b.t.Helper()
	var object any
	if err := json.Unmarshal([]byte(input), &object); err != nil {
		b.t.Fatal(err)
	}
	frame := command(b, page.GetFrameTree, cdp.Empty{}).FrameTree.Frame.ID
	return command(b, invokeTool, map[string]any{"frameId": frame, "toolName": name, "input": object}).InvocationID
}

// call calls a tool with JSON input, and returns the JSON of its first response.
func (b *tab) call(name, input string) string {
	b.t.Helper()
	id := b.invoke(name, input)
	var response *webmcp.EventToolResponded
	b.eventually(func() string {
		b.mu.Lock()
		defer b.mu.Unlock()
		if len(b.responses[id]) == 0 {
			return name + " has not answered"
		}
		response = b.responses[id][0]
		return ""
	})
	if response.Status != webmcp.InvocationStatusCompleted {
		b.t.Fatalf("%s %s: %s %s", name, input, response.Status, response.ErrorText)
	}
	// Chromium hands over JSON that holds Latin-1 letters unparsed, as a string.
	var text string
	if json.Unmarshal(response.Output, &text) == nil {
		return text
	}
	return string(response.Output)
}

// wantCall calls a tool, and wants a success whose JSON holds each of the parts.
func (b *tab) wantCall(name, input string, parts ...string) {
	b.t.Helper()
	b.wantOutcome(name, input, false, parts)
}

// wantFailure calls a tool, and wants an isError result whose JSON holds each of the parts.
func (b *tab) wantFailure(name, input string, parts ...string) {
	b.t.Helper()
	b.wantOutcome(name, input, true, append(parts, `"type":"text"`))
}

func (b *tab) wantOutcome(name, input string, failure bool, parts []string) {
	b.t.Helper()
	output := b.call(name, input)
	missing := slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(output, part) })
	if missing || strings.Contains(output, `"isError":true`) != failure {
		b.t.Errorf("%s %s gave %s\nwant isError %v and %q", name, input, output, failure, parts)
	}
}

// wantOneResponseEach fails the test if a call was answered twice, as one that causes a page load can be.
func (b *tab) wantOneResponseEach() {
	b.t.Helper()
	// The second response would follow the new document's parsing.
	waitFor(b, `document.readyState`, "complete")
	time.Sleep(150 * time.Millisecond)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, responses := range b.responses {
		if len(responses) != 1 {
			b.t.Errorf("%d responses to one call: %s, then %s", len(responses), responses[0].Output, responses[1].Output)
		}
	}
}
