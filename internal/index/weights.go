package index

// W holds the ranking's weights.
var W = struct {
	character, part, word, inflected, minor                                 float32
	k, b, context, name, share, link, linkShare                             float32
	page, pageK, pageB, pageName, pageLink, coverage                        float32
	release, listing                                                        float32
	exact, exactCase, title, near, phrase, fit, repeat, defined, exactTitle float32
}{
	character: 0.25, part: 0.25, word: 0.7, inflected: 0.75, minor: 0.3,
	k: 1.2, b: 0.5, context: 1, name: 0.3, share: 0.5, link: 0.1, linkShare: 0.3,
	page: 0.6, pageK: 2, pageB: 0.5, pageName: 2, pageLink: 1, coverage: 0.5,
	release: 0.6, listing: 0.5,
	exact: 0.4, exactCase: 0.1, title: 0.15, exactTitle: 1, near: 0.2, phrase: 0.12, fit: 0.2, repeat: 0.75, defined: 0.05,
}
