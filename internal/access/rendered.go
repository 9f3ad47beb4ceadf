package access

import "context"

// Rendered returns the page in a document that the caller's own browser has sent. It is for that caller alone.
func (c *Caller) Rendered(ctx context.Context, path string, document []byte) (*Document, error) {
	c.Private = true
	v := c.visitor.Rendered(ctx, path, document)
	if err := v.Err(); err != nil {
		return nil, err
	}
	return &Document{Entry: v.Entry, caller: c, visit: v}, nil
}
