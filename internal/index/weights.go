package index

// The weights of the ranking. Few are critical: halving or doubling one moves the mean reciprocal rank by about 0.01.

// What a term of the query counts, if a plain word counts 1.
const (
	wordWeight      = 0.7  // a word of a compound: dumps in json.dumps
	partWeight      = 0.25 // a part of a word (Stop in StopParse), or one character of a pair
	minorWeight     = 0.3  // a stop word
	particleWeight  = 0.2  // a pair of characters with a grammatical particle in it
	straddleWeight  = 0.3  // a pair that is rarer than the pairs on both sides
	overhangWeight  = 0.5  // a pair that is rarer than the pair on one side
	inflectedWeight = 0.75 // another form of the word
	synonymWeight   = 0.5
)

// BM25's k1 and b: the count at which a term has earned half of what it can, and how much length counts against it.
const (
	passageHalfway, passageLength = 1.6, 0.4
	pageHalfway, pageLength       = 2.0, 0.4
)

// What a term earns a passage beyond BM25, which is at most 1.
const (
	contextCount    = 1.5  // the occurrences that a place in its name, or in a name above it, is worth
	nameReward      = 0.2  // for being in its name
	shareReward     = 0.5  // for being all of its name
	linkReward      = 0.15 // for being in links to it
	linkShareReward = 0.3  // for being all of their text
	titleReward     = 0.25 // for being in its page's title
)

// A query that describes its subject leans less on names and more on the page as a whole. It is a description in full at
// describingWords, and not at all up to namingWords.
const (
	namingWords, describingWords = 2, 5
	describedNameLoss            = 0.8
	describedPageGain            = 0.4
)

// Factors on a passage's whole score.
const (
	coverageShare      = 0.5 // the part that depends on how much of the query it has
	releaseNotesPrior  = 0.6
	listingPrior       = 0.35
	citedGain          = 0.2 // the most that links from articles add
	citedHalfway       = 10
	repeatDiscount     = 0.85 // for each better result from the same page
	leastOfPagesBest   = 0.6  // below this part of its page's best, a passage is not read
	exactGain          = 0.4  // its name is the query; doubled for a title, halved for the end of a name
	exactCaseGain      = 0.1
	fitGain            = 0.1  // its name has the query's words and no others
	titleFitGain       = 0.15 // and that name is the title
	nearnessGain       = 0.2  // the query's words stand together
	quotationGainLeast = 0.12 // it has the query verbatim: this for two words, up to nine times this for four
)
