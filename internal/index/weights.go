package index

// W holds the ranking's weights.
var W = struct {
	character, part, word, inflected, minor                                                                                                                                     float32
	k, b, context, name, share, link, linkShare                                                                                                                                 float32
	page, pageK, pageB, pageName, pageLink, coverage                                                                                                                            float32
	release, listing                                                                                                                                                            float32
	exact, exactCase, title, near, phrase, fit, repeat, defined, exactTitle, long, longN, pageLong, cited, citedK, lead, pageTitle, synonym, idf, particle, straddle, straddle1 float32
}{
	character: 0.15, part: 0.25, word: 0.7, inflected: 0.75, minor: 0.3,
	k: 1.6, b: 0.4, context: 1.5, name: 0.2, share: 0.5, link: 0.15, linkShare: 0.3,
	page: 1, pageK: 2, pageB: 0.4, pageName: 1, pageLink: 1, coverage: 0.5,
	release: 0.6, listing: 0.35, long: 0.8, longN: 3, pageLong: 0.5, cited: 0.2, citedK: 10, lead: 1, pageTitle: 0.25, synonym: 0.5, idf: 0.9, particle: 0.2, straddle: 0.3, straddle1: 0.8,
	exact: 0.4, exactCase: 0.1, title: 0.15, exactTitle: 1, near: 0.3, phrase: 0.12, fit: 0.05, repeat: 0.85, defined: 0.05,
}
