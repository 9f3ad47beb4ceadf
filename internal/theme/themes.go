package theme

import "regexp"

// All holds a record for each generator that needs one.
var All = []Theme{
	{Name: "apache-httpd", Markers: ".toplang .bottomlang", Selectors: map[Role]string{
		Clutter:   "div.toplang, div.bottomlang, div.outofdate, div#quickview",
		Captioned: "div.example",
		OwnLine:   ".example span.indent",
	}},
	{Name: "asciidoctor", Markers: ".conum", Selectors: map[Role]string{
		Clutter: "pre i.conum + b, pre b.conum", // callout numbers, with which the code would not run
	}},
	{Name: "docsy", Markers: ".td-main .td-content", Selectors: map[Role]string{
		Clutter: "h2.feedback--title, .td-sidebar-toc",
	}},
	{Name: "dokuwiki", Generator: "DokuWiki", Markers: ".dokuwiki", Selectors: map[Role]string{
		Clutter:  "div.pageId, div.docInfo, #dw__toc, .a11y, div.secedit, div.trace, #dokuwiki__sitetools, #dokuwiki__usertools, #dokuwiki__pagetools",
		Footnote: "div.footnotes > div.fn",
		Sidebar:  "#dokuwiki__aside",
	}},
	{Name: "doxygen", Generator: "Doxygen", Markers: ".headertitle .memproto .ttc", SiteNameFirst: true, Selectors: map[Role]string{
		Clutter:     "div.ttc, div#MSearchSelectWindow, div#MSearchResultsWindow, .header > div.summary, div.levels",
		Title:       ".headertitle > div.title",
		Signature:   "div.memproto",
		Badge:       "span.mlabel",
		MenuBar:     "ul.tablist",
		Breadcrumbs: "div.navpath",
	}},
	{Name: "fumadocs", Markers: "#nd-page", Selectors: map[Role]string{
		Clutter: "#nd-page > div.text-fd-muted-foreground, #nd-page > div.gap-4.grid",
	}},
	{Name: "gi-docgen", Markers: ".devhelp-hidden", StockDescription: regexp.MustCompile(`^Reference for \S+$`), Selectors: map[Role]string{
		Clutter: "a.srclink",
	}},
	{Name: "gitbook", Generator: "GitBook", Markers: "#book-search-results .gitbook-link", SharesDescription: true, Selectors: map[Role]string{
		Clutter: "#book-search-results > div.search-results, div.book-header, a.gitbook-link",
	}},
	{Name: "haddock", Markers: "#module-header #package-header", Selectors: map[Role]string{
		Clutter:   "div#package-header, div#table-of-contents, div#synopsis, div#footer, .src a.link, a.selflink, summary.hide-when-js-enabled",
		Title:     "#module-header > p.caption",
		Term:      "div.top > p.src, div.top > div.methods > p.src, div.top > div.associated-types > p.src",
		Captioned: "div.subs, div.doc",
	}},
	{Name: "hexo", Generator: "Hexo", SharesDescription: true},
	{Name: "hugo", Generator: "Hugo", SharesDescription: true},
	{
		Name: "javadoc", Generator: "javadoc", Markers: ".blockList .summary-table .details-table",
		StockDescription: regexp.MustCompile(`^declaration: `),
		Selectors: map[Role]string{
			Grid:   "div.summary-table, div.details-table",
			Layout: "ul.blockList, ul.details-list, ul.member-list, ul.summary-list",
		},
	},
	{Name: "jekyll", Generator: "Jekyll", SharesDescription: true},
	{Name: "jupyter", Markers: ".jp-Cell .nbinput .input_prompt", Selectors: map[Role]string{
		Clutter: "div.jp-InputPrompt, div.jp-OutputPrompt, div.prompt",
	}},
	{Name: "ldoc", Markers: "#product_logo", Selectors: map[Role]string{
		Clutter: "#navigation > h1, div#about",
		Sidebar: "div#navigation",
	}},
	{Name: "material", Markers: ".md-content .md-main", Selectors: map[Role]string{
		// Each group's label is repeated as its title.
		Clutter: "a.md-content__button, .md-source-file, label.md-nav__title, a.md-source",
		MenuBar: "nav.md-tabs",
	}},
	{Name: "mdbook", Markers: ".sidebar-scrollbox .nav-chapters .nav-wide-wrapper", Selectors: map[Role]string{
		Clutter: "code span.boring",
	}},
	{Name: "mediawiki", Generator: "MediaWiki", Markers: ".mediawiki .mw-parser-output", Selectors: map[Role]string{
		Clutter: "span.mw-editsection, a.mw-jump-link, span.mw-cite-backlink, div.printfooter, div.vector-page-toolbar, " +
			"#siteSub, #contentSub, #siteNotice, #catlinks, #toc, #mw-head, #mw-navigation > h2, #p-personal, #p-tb, #p-lang-btn, " +
			"#n-recentchanges, #n-randompage, #n-help-mediawiki",
		Footnote: "ol.references > li",
		Sidebar:  "#mw-panel",
	}},
	{Name: "mkdocs", Generator: "MkDocs", SharesDescription: true},
	{Name: "pdoc", Generator: "pdoc", Markers: ".pdoc", Selectors: map[Role]string{
		// Each symbol's source is folded away beside it.
		Clutter:   "label.view-source-button, label.view-source-button + div.pdoc-code, a.headerlink + div.pdoc-code, details.source",
		Member:    "section > div.attr",
		Submember: "div.classattr > div.attr",
	}},
	{Name: "pydata", Markers: ".bd-sidebar .bd-main", Selectors: map[Role]string{
		Clutter: "div.sidebar-header-items", // the menu again, for narrow screens
	}},
	{Name: "quarto", Generator: "Quarto", Markers: ".code-with-filename", Selectors: map[Role]string{
		Clutter: "div.code-with-filename-file",
	}},
	{Name: "rdoc", Markers: ".method-detail", Selectors: map[Role]string{
		Clutter: "span.method-click-advice, div.method-source-code",
	}},
	{Name: "rspress", Generator: "Rspress", SharesDescription: true},
	{
		Name: "rustdoc", Generator: "rustdoc", Markers: ".rustdoc",
		StockDescription: regexp.MustCompile(`^API documentation for the Rust `),
		Selectors: map[Role]string{
			Clutter: "a.test-arrow, summary.hideme, a.srclink, a.src, #toggle-all-docs, .notable-traits, div.sidebar-elems",
		},
	},
	{Name: "sphinx", Markers: "#documentation_options .sphinxsidebar .documentwrapper .docutils .sig-object", Selectors: map[Role]string{
		Clutter:   "span.viewcode-link, div.related, div.relations, p.topless",
		Qualifier: "dt > span.classifier",
		Sidebar:   "div.sphinxsidebar",
	}},
	{Name: "typedoc", Markers: ".tsd-page-title .tsd-signatures .tsd-tag", Selectors: map[Role]string{
		Badge:  "code.tsd-tag",
		Layout: "ul.tsd-signatures",
	}},
	{Name: "vitepress", Generator: "VitePress", Markers: ".VPNav", SharesDescription: true, Selectors: map[Role]string{
		Submenu: "div.VPMenu",
	}},
	{Name: "vuepress", Generator: "VuePress", SharesDescription: true},
	{Name: "yard", Markers: ".full_list_link .method_details", Selectors: map[Role]string{
		Clutter: "table.source_code, a.summary_toggle, a.inheritanceTree",
	}},
}
