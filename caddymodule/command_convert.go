package caddymodule

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

func extractionFlags(cmd *cobra.Command, options *Config) {
	cmd.Flags().StringVar(&options.Content, "content", "", "CSS selector for the main content")
	cmd.Flags().StringArrayVar(&options.Ignore, "ignore", nil, "CSS selector for elements to leave out (repeatable)")
}

func convertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "convert <file or URL>", Args: cobra.ExactArgs(1),
		Short: "Prints a page's Markdown twin, and on standard error which element was taken as its content",
	}
	options := new(Config)
	extractionFlags(cmd, options)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		converter, err := page.NewConverter(options.Content, options.Ignore)
		if err != nil {
			return err
		}
		source, err := openSource(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		defer source.Close()
		body, err := io.ReadAll(io.LimitReader(source, fetch.MaxBody+1))
		if err != nil {
			return err
		} else if len(body) > fetch.MaxBody {
			return fmt.Errorf("the page is larger than the limit of %d MiB", fetch.MaxBody>>20)
		}
		p, err := converter.Convert(body, source.contentType, source.url)
		if err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Content: %s (%s)\nKind:    %s\n\n", p.Extraction.Element, p.Extraction.Reason, p.Kind)
		_, err = io.WriteString(cmd.OutOrStdout(), p.Twin(source.url.Scheme+"://"+source.url.Host, "/llms.txt"))
		return err
	}
	return cmd
}

type source struct {
	io.ReadCloser
	url         *url.URL
	contentType string
}

func openSource(ctx context.Context, name string) (source, error) {
	if _, isURL := webURL(name); !isURL {
		file, err := os.Open(name)
		return source{file, &url.URL{Scheme: "http", Host: "localhost", Path: "/" + filepath.Base(name)}, "text/html"}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, name, nil)
	if err != nil {
		return source{}, err
	}
	request.Header.Set("Accept", "text/html")
	response, err := (&http.Client{Timeout: fetch.Timeout}).Do(request)
	if err != nil {
		return source{}, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return source{}, fmt.Errorf("%s: %w", name, fetch.StatusError(response.StatusCode))
	}
	return source{response.Body, response.Request.URL, response.Header.Get("Content-Type")}, nil
}
