package inject

import (
	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

// This file pays for a response's memory from the process's budget. When that is short, a page is streamed instead of
// buffered, and then sent uncompressed.

// reserveBuffer reports whether there is room to keep the page, as far as its size is known.
func (res *response) reserveBuffer() bool {
	size := int(max(res.received, res.length))
	if size <= max(res.reserved, budget.Free) {
		return true
	}
	if res.length < 0 {
		size *= 2 // as the buffer grows
	}
	if res.bufferLease == nil {
		res.bufferLease = budget.Pages.Lease()
	}
	if !res.bufferLease.TryGrow(size - res.reserved) {
		return false
	}
	res.reserved = size
	return true
}

func (res *response) dropBuffer() {
	putBuffer(res.buffer)
	res.buffer = nil
	res.bufferLease.Release()
}

// reserveDecoder waits for room to decode a precompressed file, whose window may be as large as the page. Gzip's window
// is small, and so are those of encoders that work on the fly and so state no length.
func (res *response) reserveDecoder() bool {
	res.streamLease = budget.Pages.Lease()
	window := decodedSize(int(res.length), res.policy.source)
	return res.policy.source != coding.Brotli && res.policy.source != coding.Zstd || window <= budget.Free ||
		res.streamLease.Grow(res.request.live.Context(), window) == nil
}

// decodedSize estimates the size of a page from that of its body.
func decodedSize(size int, c coding.Coding) int {
	if c != coding.Identity {
		size *= coding.MaxRatio
	}
	return min(size, maxPage)
}
