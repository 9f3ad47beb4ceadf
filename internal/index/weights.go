package index

// The weights of the ranking. Few are critical: halving or doubling one moves the mean reciprocal rank by about 0.01.

// What a term of the query counts, if a plain word counts 1.
const (
	wordWeight        = 0.7  // a word of a qualified name: dumps in json.dumps
	partWeight        = 0.25 // a part of a word (Stop in StopParse), or one character of a bigram
	stopWeight        = 0.3  // a stop word
	particleWeight    = 0.2  // a bigram with a grammatical particle in it
	straddleWeight    = 0.3  // a bigram that is rarer than the bigrams on both sides
	overhangWeight    = 0.5  // a bigram that is rarer than the bigram on one side
	inflectedWeight   = 0.75 // another form of the word
	similarFormWeight = 0.5  // a word that differs in its ending
	compoundWeight    = 0.5  // a compound that holds the word
	constituentWeight = 0.4  // a word in a compound of the query: Daten in Datenbank
	synonymWeight     = 0.5
)

// BM25's k1 and b: the count at which a term has earned half of what it can, and how much length counts against it.
const (
	passageK1, passageB = 2.0, 0.4
	pageK1, pageB       = 3, 0.5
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

// A terse query names something. A verbose one describes it, so it leans less on names, and more
// on the page as a whole. Verbosity rises from 0 at terseWords to 1 at verboseWords.
const (
	terseWords, verboseWords = 2, 5
	verboseNameWeight        = 0.3
	verbosePageWeight        = 1.4
	verboseNumberWeight      = 0.3
	burstinessPages          = 50 // on a site of so few pages, burstiness counts half
	burstinessPower          = 0.3

	terseInPartWeight, verboseInPartWeight     = 0.5, 0.15 // a match with only a part of a page's word
	terseInlinkGain, verboseInlinkGain         = 0.2, 0.3  // the most that links from articles add
	terseInlinkK, verboseInlinkK               = 10, 20
	terseRepeatDiscount, verboseRepeatDiscount = 0.85, 0.55 // for each better result from the same page
)

// Factors on a passage's whole score.
const (
	coverageShare     = 0.5 // the part that depends on how much of the query it has
	releaseNotesPrior = 0.6
	originPrior       = 2.2  // release notes, when asked which version added something
	listingPrior      = 0.35 // also acknowledgements
	sourceCodePrior   = 0.15
	referencePrior    = 0.35 // an entry of an API, when asked for an explanation
	definitionGain    = 0.5  // and a sentence that defines a word of the query
	introductionGain  = 0.4  // or a heading such as "Overview"
	announcementGain  = 1    // it calls a word of the query new
	rerankThreshold   = 0.6  // below this part of its page's best, a passage is not reranked
	exactGain         = 0.4  // its name is the query; doubled for a title, halved for the end of a name
	memberGain        = 0.9  // its name is the end of the query, and its page's title has the rest
	exactCaseGain     = 0.1
	fitGain           = 0.1  // its name has the query's words and no others
	titleFitGain      = 0.15 // and that name is the title
	proximityGain     = 0.2  // the query's words stand together
	phraseGain        = 0.15 // it has the query verbatim: this for two words, up to nine times this for four
)

// Fusion with embeddings.
const (
	terseSemanticWeight, verboseSemanticWeight = 0.25, 0.68 // keywords have the rest
	fusedPageShare                             = 0.5        // the part of a passage's score that is its page's
	furtherPassageWeight                       = 0.3        // what a page's other near passages add to its nearest
	openingShare                               = 0.25       // the part of a passage's similarity that is that of its page's first
	lengthShare, lengthK                       = 0.6, 20    // the part that depends on its length, and the words at which it has half of that
)
