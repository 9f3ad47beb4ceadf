package algolia

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// maxAnswer is the size in bytes of the largest answer that is read.
const maxAnswer = 16 << 20

type answer struct {
	Hits   []record                  `json:"hits"`
	Facets map[string]map[string]int `json:"facets"`
	// Message explains an error.
	Message string `json:"message"`
}

// query asks each host in turn until one gives an answer or a refusal, as Algolia's clients do.
func (p *Provider) query(ctx context.Context, origin string, parameters map[string]any) (*answer, error) {
	body, err := json.Marshal(parameters)
	if err != nil {
		return nil, err
	}
	first := int(p.preferred.Load())
	for attempt := range p.hosts {
		host := (first + attempt) % len(p.hosts)
		// A host that hangs gets half of the time that is left, unless it is the last.
		deadline, _ := ctx.Deadline()
		patience := time.Until(deadline)
		if attempt < len(p.hosts)-1 {
			patience /= 2
		}
		var result *answer
		var retry bool
		if result, retry, err = p.post(ctx, p.hosts[host], origin, body, patience); !retry {
			p.preferred.Store(int32(host))
			return result, err
		}
		if errors.Is(ctx.Err(), context.Canceled) {
			return nil, ctx.Err()
		}
	}
	return nil, err
}

// post reports whether another host may do better. Its errors go to callers, so they name no address.
func (p *Provider) post(ctx context.Context, host, origin string, body []byte, patience time.Duration) (_ *answer, retry bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	unreachable := func() error {
		if ctx.Err() != nil {
			return fmt.Errorf("no answer from Algolia within %s: try again", p.config.Timeout)
		}
		return errors.New("no connection to Algolia: try again; if this lasts, the site's app_id or endpoint is wrong")
	}

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, host+"/1/indexes/"+url.PathEscape(p.config.Index)+"/query", bytes.NewReader(body))
	if err != nil {
		return nil, false, unreachable()
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Algolia-Application-Id", p.config.AppID)
	request.Header.Set("X-Algolia-API-Key", p.config.APIKey)
	request.Header.Set("Referer", origin+"/") // a key may be restricted to the pages of its site
	response, err := p.client.Do(request)
	if err != nil {
		return nil, true, unreachable()
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return nil, true, unreachable()
	}

	var result answer
	err = json.Unmarshal(data, &result)
	if status := response.StatusCode; status != http.StatusOK {
		return nil, status/100 != 4, fmt.Errorf("status %d from Algolia (%.200s): %s", status, p.explain(status, result.Message), advice(status))
	}
	if err != nil || result.Hits == nil {
		return nil, false, errors.New("the answer from Algolia is not a search result: the site's endpoint or index is wrong")
	}
	return &result, false, nil
}

func (p *Provider) explain(status int, message string) string {
	if message == "" {
		return http.StatusText(status)
	}
	return p.redact(message)
}

func advice(status int) string {
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return "the site's app_id or api_key is wrong; use list_pages instead"
	case status == http.StatusNotFound:
		return "the site's index is wrong; use list_pages instead"
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return "try again later"
	}
	return "use list_pages instead"
}
