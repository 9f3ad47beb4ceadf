package outline

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// everything returns all that o tells, also when asked about paths.
func everything(o *Outline, paths []string) string {
	var out strings.Builder
	fmt.Fprintln(&out, o.Title(), o.Description(), o.Locales(), o.Versions(), o.DefaultVersion(), showEditions(o))
	for _, p := range o.All() {
		fmt.Fprintln(&out, *p, o.EditionsOf(p))
	}
	var texts func([]Branch)
	texts = func(branches []Branch) {
		for _, b := range branches {
			fmt.Fprintln(&out, b.Text)
			texts(b.Branches)
		}
	}
	for _, e := range o.Editions() {
		fmt.Fprintln(&out, o.TitleOf(e), o.DescriptionOf(e), showBranches(o.Tree(e)))
		texts(o.Tree(e))
	}
	for _, product := range o.Products() {
		fmt.Fprintln(&out, product.Base(), everything(product, nil))
	}
	for _, path := range paths {
		found, _ := o.Find(path)
		e, _ := o.Edition(path, "", "")
		_, noLang := o.Edition(path, "xx", "")
		_, noVersion := o.Edition(path, "", "xx")
		fmt.Fprintln(&out, routes(found), e, noLang, noVersion, show(o.Menu(path)), show(o.Sidebar(path)), routes(o.Neighbours(path)), routes(o.Nearest(path, 9)...))
	}
	return out.String()
}

func TestNothingLeaksOfAPageThatIsNotListed(t *testing.T) {
	const shared = "/ Secrets{Secret=/secret} SecretHead=/secret/head{/a} SecretShut=/secret Mixed=/secret{Secret=/secret /b} SecretAlias=/old"
	open := nav.Navigation{Sidebar: tree(shared), Menu: tree("SecretPart=/secret/part /a"), Contents: tree("SecretList{/secret}"),
		Next: "/secret", Up: "/secret/head", Versions: []string{"secret", "v1"}, Languages: []nav.Language{{Lang: "fr", Label: "Secretais"}}}
	part := nav.Navigation{Sidebar: tree("SecretPart=/secret/part SecretGroup{SecretLabel=/d SecretLink=https://secret.test/}")}
	site := []doc{
		{route: "/secret/home", description: "Secret.", Navigation: nav.Navigation{SiteTitle: "Secret", Contents: tree("SecretHeading{/c /e}")}},
		{route: "/", Navigation: open}, {route: "/a", Navigation: open}, {route: "/b", Navigation: open}, {route: "/c"}, {route: "/d"}, {route: "/e"},
		{route: "/old", kind: page.Redirect, target: "/secret"}, {route: "/secret"}, {route: "/secret/head"}, {route: "/secret/part", Navigation: part},
		{route: "/fr/secret", lang: "fr"}, {route: "/secret/1", version: "secret"}, {route: "/secret/2", version: "secret"},
	}
	isOpen := func(route string) bool { return !strings.Contains(route, "secret") }
	var paths []string
	for _, d := range site {
		paths = append(paths, d.route)
	}
	for name, o := range map[string]*Outline{
		"left out": build(slices.DeleteFunc(slices.Clone(site), func(d doc) bool { return !isOpen(d.route) })...),
		"filtered": build(site...).Filter(isOpen),
	} {
		if told := everything(o, paths); strings.Contains(strings.ToLower(told), "secret") || o.Len() != 6 {
			t.Errorf("%s: %s", name, told)
		}
		expect(t, name, show(o.Sidebar("/a")), "/ /a Mixed{/b}")
	}
}

// randomSite has pages that contradict one another in every way.
func randomSite(random *rand.Rand) (site []doc, paths []string) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 1 + random.IntN(30) {
		path := "/" + pick("", "", "fr/", "v1/", "2.0/", "p/", "p/q/") + pick("", "a", "b.html", "a-1", "c/", "d", "e")
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	var items func(depth int) []nav.Item
	items = func(depth int) (list []nav.Item) {
		for range random.IntN(depth + 1) {
			list = append(list, nav.Item{Text: pick("A", "B", "C"), Link: pick(pick(paths...), pick(paths...), ""), Items: items(depth - 1)})
		}
		return list
	}
	link := func() string { return pick("", pick(paths...)) }
	depth := random.IntN(4)
	for _, path := range paths {
		site = append(site, doc{route: path, lang: pick("en", "en", "en-US", "fr"), version: pick("", "", "", "v1"), text: pick("", "", "", "copy"),
			kind: page.Kind(pick("article", "article", "article", "contents", "redirect", "search")), target: link(),
			Navigation: nav.Navigation{Menu: items(2), Sidebar: items(depth), Contents: items(3), Previous: link(), Next: link(), Up: link()}})
	}
	return site, paths
}

func TestAnySiteListsEachPageOnceWhateverTheCrawlOrder(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 1))
		site, paths := randomSite(random)
		pages, navigation := crawled(site)
		o := Build("/", paths[0], pages, navigation)
		for _, d := range site {
			p, ok := o.Find(d.route)
			if !ok {
				if isReadable(d.kind) {
					t.Fatalf("seed %d: %s is lost", seed, d.route)
				}
				continue
			}
			for _, list := range [][]*page.Summary{o.All(), o.Pages(o.EditionsOf(p)[0])} {
				if at := slices.Index(list, p); at < 0 || slices.Contains(list[at+1:], p) {
					t.Fatalf("seed %d: %s is not once in %s", seed, p.Route, routes(list...))
				}
			}
		}
		random.Shuffle(len(pages), func(i, j int) { pages[i], pages[j] = pages[j], pages[i] })
		expect(t, fmt.Sprint("seed ", seed), everything(Build("/", paths[0], pages, navigation), paths), everything(o, paths))
	}
}

func BenchmarkBuild(b *testing.B) {
	const size = 50_000
	path := func(i int) string { return fmt.Sprintf("/part%d/page%d.html", i/50, i) }
	var parts []nav.Item
	for i := 0; i < size; i += 50 {
		parts = append(parts, nav.Item{Text: fmt.Sprint("Part ", i), Link: path(i)})
	}
	for name, navigation := range map[string]func(i int) nav.Navigation{
		"same sidebar": func(int) nav.Navigation { return nav.Navigation{Sidebar: parts} },
		"opened sidebar": func(i int) nav.Navigation {
			opened := slices.Clone(parts)
			opened[i/50].Items = []nav.Item{{Text: fmt.Sprint("Page ", i), Link: path(i)}}
			return nav.Navigation{Sidebar: opened}
		},
		"chain": func(i int) nav.Navigation {
			return nav.Navigation{Previous: path(i - 1), Next: path(i + 1), Up: path(i - 1)}
		},
		"bare": func(int) nav.Navigation { return nav.Navigation{} },
	} {
		b.Run(name, func(b *testing.B) {
			pages, number := make([]Crawled, size), map[string]int{}
			for i := range pages {
				pages[i] = Crawled{&page.Summary{Route: path(i), Title: fmt.Sprint("Page ", i), Lang: "en", Kind: page.Article, Fingerprint: uint64(i + 1)}, i, navigation(i).Digest()}
				number[path(i)] = i
			}
			var o *Outline
			before := liveBytes()
			for b.Loop() {
				o = Build("/", path(0), pages, func(route string) nav.Navigation { return navigation(number[route]) })
			}
			b.ReportMetric((liveBytes()-before)/1e6, "MB-kept")
			runtime.KeepAlive([]any{o, pages, number})
		})
	}
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkFilter(b *testing.B) {
	site := docs("/")
	for i := range 50_000 {
		site = append(site, manual(fmt.Sprint("Product ", i%50), fmt.Sprintf("/p%d/%d", i%50, i))...)
	}
	o := build(site...)
	b.ReportAllocs()
	for b.Loop() {
		o.Filter(func(route string) bool { return !strings.HasPrefix(route, "/p1/") })
	}
}
