package index

import (
	bleveapi "github.com/blevesearch/bleve_index_api"
	zap "github.com/blevesearch/zapx/v17"
)

// Zap sizes its buffer by the bytes per document of the segment before, which after a tiny one can mean hundreds of megabytes.
func init() { zap.NewSegmentBufferNumResultsFactor = 0 }

// A zapDocument hands counted terms to zap. Bleve's own documents hold several heap objects for every word; these hold
// eight bytes for every distinct one. The embedded interfaces stand for the methods that zap does not call.
type zapDocument struct {
	bleveapi.Document
	fields []zapField
}

// noID satisfies zap, which wants an ID stored with each document. Ours are known by their numbers.
var noID = zapField{name: "_id", stored: []byte{}}

func (d *zapDocument) VisitComposite(bleveapi.CompositeFieldVisitor) {}

func (d *zapDocument) VisitFields(visit bleveapi.FieldVisitor) {
	visit(&noID)
	for i := range d.fields {
		visit(&d.fields[i])
	}
}

type zapField struct {
	bleveapi.Field
	name     string
	stored   []byte
	postings []posting
	builder  *builder
}

func (f *zapField) Name() string             { return f.name }
func (f *zapField) Value() []byte            { return f.stored }
func (f *zapField) ArrayPositions() []uint64 { return nil }
func (f *zapField) EncodedFieldType() byte   { return 't' }
func (f *zapField) AnalyzedLength() int      { return 1 }

func (f *zapField) Options() bleveapi.FieldIndexingOptions {
	if f.stored != nil {
		return bleveapi.IndexField | bleveapi.StoreField
	}
	return bleveapi.IndexField
}

// fieldScratch is reused from one document to the next, as zap is done with each before it asks for another.
type fieldScratch struct {
	fields      map[string]bleveapi.TokenFrequencies
	frequencies [256]bleveapi.TokenFreq // ranking saturates long before the last
}

func (f *zapField) AnalyzedTokenFrequencies() bleveapi.TokenFrequencies {
	if len(f.postings) == 0 {
		return nil
	}
	scratch := &f.builder.scratch
	if scratch.fields == nil {
		scratch.fields = map[string]bleveapi.TokenFrequencies{fieldText: {}, fieldName: {}, fieldLink: {}, fieldForms: {}}
		for i := range scratch.frequencies {
			scratch.frequencies[i].SetFrequency(i)
		}
	}
	terms := scratch.fields[f.name]
	clear(terms)
	for _, p := range f.postings {
		terms[f.builder.terms[p.term]] = &scratch.frequencies[min(int(p.frequency), len(scratch.frequencies)-1)]
	}
	return terms
}
