package nav

// themes holds small pages in the shapes that generators give them.
var themes = []struct {
	name, path, source string
	want               shown
}{
	{"Docusaurus", "/v1/a", `<title>A | Kit</title><meta name=docsearch:version content=1.0>
<link rel=alternate hreflang=x-default href=/v1/a><link rel=alternate hreflang=fr href=/fr/v1/a>
<nav class="navbar navbar--fixed-top"><a class=navbar__brand href=/><b>Kit</b></a><a class=navbar__link href=/blog>Blog</a>
<div class="navbar__item dropdown"><a role=button href=/v1/a>v1</a><ul class=dropdown__menu>
<li><a href=/next/a>Next</a><li><a href=/a>v2</a><li><a class=dropdown__link--active href=/v1/a>v1</a><li><a href=/versions>All versions</a></ul></div>
<div class="navbar__item dropdown"><a role=button href="#">English</a><ul class=dropdown__menu>
<li><a lang=en href=/v1/a>English</a><li><a lang=fr href=/fr/v1/a>Français</a></ul></div>
<a class=navbar__link href=https://code.test/kit>Code</a></nav>
<aside class=theme-doc-sidebar-container><nav class=menu><ul>
<li><div class=menu__list-item-collapsible><a role=button href=/v1/a>Guide</a></div><ul><li><a aria-current=page href=/v1/a>A</a></ul>
<li><div class=menu__list-item-collapsible><a role=button href="#">Shut</a></div><li><a href=/v1/b>B</a></ul></nav></aside>
<main><article><h1>A</h1></article><nav class=pagination-nav><a class=pagination-nav__link--next href=/v1/b>B</a></nav></main>
<footer class=footer><ul><li><a href=/x>X</a><li><a href=/y>Y</a></ul></footer>`,
		shown{Site: "Kit", Version: "v1", Versions: "Next v2 v1", Languages: "fr:Français: en:English:", Next: "/v1/b",
			Menu: "Blog=/blog Code=https://code.test/kit", Sidebar: "Guide=/v1/a{A=/v1/a} B=/v1/b"}},

	{"Docusaurus without versions", "/a", `<meta name=docsearch:version content=current>`, shown{}},

	{"VitePress", "/a.html", `<header class=VPNav><div class=VPNavBarTitle><a class=title href=/>Kit</a></div>
<nav class="VPNavBarMenu menu"><span class=visually-hidden>Main Navigation</span><a class=VPNavBarMenuLink href=/a.html>Guide</a>
<div class="VPFlyout VPNavBarMenuGroup"><button aria-haspopup=true><span class=text>More</span></button><div class=menu><div class=VPMenu><div class=items>
<div class=VPMenuLink><a href=/team.html>Team</a></div></div></div></div></div></nav>
<div class="VPFlyout VPNavBarTranslations translations"><button></button><div class=menu><div class=VPMenu><div class=items><p class=title>English</p>
<div class=VPMenuLink><a href=/ja/a.html>日本語</a></div></div></div></div></div></header>
<aside class=VPSidebar><nav class=nav><span class=visually-hidden>Sidebar Navigation</span>
<div class=group><section class=VPSidebarItem><div class=items><div class=VPSidebarItem><div class=item><a href=/><p>Home</p></a></div></div></div></section></div>
<div class=group><section class=VPSidebarItem><div class=item role=button><h2>Guide</h2></div><div class=items>
<div class=VPSidebarItem><div class=item><a href=/a.html><p>A</p></a></div></div>
<section class=VPSidebarItem><div class=item><a href=/b/><h3>B</h3></a></div><div class=items><div class=VPSidebarItem><a href=/b/c.html>C</a></div></div></section>
<div class=VPSidebarItem><div class=item><a href=/caf%C3%A9.html>Café</a></div></div></div></section></div>
<div class=group><section class=VPSidebarItem><div class=items><div class=VPSidebarItem><a href=/faq.html>FAQ</a></div></div></section></div></nav></aside>
<div class="VPContent has-sidebar"><main><h1>A</h1></main><footer><nav class=prev-next><div class=pager><a class="pager-link prev" href=/>Home</a></div></nav></footer></div>`,
		shown{Languages: ":日本語:/ja/a.html", Previous: "/", Menu: "Guide=/a.html More{Team=/team.html}",
			Sidebar: "Home=/ Guide{A=/a.html B=/b/{C=/b/c.html} Café=/café.html} FAQ=/faq.html"}},

	{"Rspress", "/a", `<header class=rp-nav><div class=rp-nav__title><a class=rp-nav__title__link href=/>Kit</a></div><div class=rp-nav__others>
<li class=rp-nav-menu__item><div>English</div><ul><li class=rp-hover-group__item--active><div lang=en>English</div></li><li><a hreflang=zh rel=alternate href=/zh/a>中文</a></li></ul></li>
<li class=rp-nav-menu__item><div>v2</div><ul><li><a href=/v1/a>v1</a></li><li class=rp-hover-group__item--active><a href=/a>v2</a></li></ul></li></div></header>
<aside class=rp-doc-layout__sidebar><a class=rp-sidebar-item href=/>Home</a><div class="rp-sidebar-item rp-sidebar-group"><span>Guide</span></div>
<div><div class=rp-sidebar-group__items><a class=rp-sidebar-item href=/a>A</a><a class="rp-sidebar-item rp-sidebar-group" href=/b/>B</a>
<div><div class=rp-sidebar-group__items><a href=/b/c>C</a></div></div><a href=/d>D</a></div></div><a class=rp-sidebar-item href=/faq>FAQ</a></aside>
<main><h1>A</h1><div class=rp-prev-next-page><a class="rp-prev-next-page__item rp-prev-next-page__prev" href=/>Home</a>
<a class="rp-prev-next-page__item rp-prev-next-page__next" href=/b/>B</a></div></main>`,
		shown{Version: "v2", Versions: "v1 v2", Languages: "zh:中文: :English:/a", Previous: "/", Next: "/b/",
			Sidebar: "Home=/ Guide{A=/a B=/b/{C=/b/c} D=/d} FAQ=/faq"}},

	{"Starlight", "/g/a/", `<meta property=og:site_name content=Kit><header class=header><a class=site-title href=/>Kit</a>
<starlight-lang-select><label><span class=sr-only>Select language</span><select><option value=/g/a/ selected>English<option value=/de/g/a/>Deutsch</select></label></starlight-lang-select>
<starlight-theme-select><select><option value=dark>Dark<option value=light>Light</select></starlight-theme-select></header>
<nav class=sidebar aria-label=Main><div id=starlight__sidebar class=sidebar-pane><ul class=top-level>
<li><details open><summary><div class=group-label><span class=large>Guides</span></div></summary><ul>
<li><a href=/g/a/ aria-current=page><span>A</span><span class="sl-badge default">New</span></a>
<li><details><summary><span>Deep</span></summary><ul><li><a href=/g/d/>D</a></ul></details></ul></details>
<li><a href=/r/>Reference</a></ul></div></nav>
<aside class=right-sidebar-container><nav><h2>On this page</h2><ul><li><a href=#_top>Overview</a></ul></nav></aside>
<main><h1>A</h1><footer><a href=/g/d/ rel=next>Next D</a></footer></main>`,
		shown{Site: "Kit", Languages: ":English:/g/a/ :Deutsch:/de/g/a/", Next: "/g/d/", Sidebar: "Guides{A=/g/a/ Deep{D=/g/d/}} Reference=/r/"}},

	{"Antora", "/kit/2.0/a.html", `<title>A :: Docs</title><header class=header><nav class=navbar><div class=navbar-brand><a href=/>Docs</a></div>
<div id=topbar-nav class=navbar-menu><a class=navbar-item href="#">Home</a><div class="navbar-item has-dropdown"><a class=navbar-link href="#">Products</a>
<div class=navbar-dropdown><a class=navbar-item href=/p>P</a><a class=navbar-item href=/q>Q</a></div></div></div></nav></header>
<div class=nav-container><aside class=nav><div class=panels><div class=nav-panel-menu><nav class=nav-menu><h3 class=title><a href=index.html>Kit</a></h3>
<ul class=nav-list><li class=nav-item><ul class=nav-list><li class="nav-item is-current-page"><a class=nav-link href=a.html>A</a>
<li class=nav-item><button class=nav-item-toggle></button><span class=nav-text>More</span><ul class=nav-list><li><a href=b.html>B</a></ul></ul></ul></nav></div>
<div class=nav-panel-explore><ul class=components><li class=component><div class=title><a href=index.html>Kit</a></div><ul class=versions>
<li class="version is-current"><a href=index.html>2.0</a><li class=version><a href=../1.0/index.html>1.0</a></ul></ul></div></div></aside></div>
<main class=article><div class=toolbar role=navigation><nav class=breadcrumbs><ul><li><a href=index.html>Kit</a><li><a href=a.html>A</a></ul></nav></div>
<article><h1>A</h1><nav class=pagination><span class=next><a href=b.html>B</a></span></nav></article></main>`,
		shown{Site: "Docs", Menu: "Products{P=/p Q=/q}", Next: "/kit/2.0/b.html", Up: "/kit/2.0/index.html",
			Sidebar: "Kit=/kit/2.0/index.html{A=/kit/2.0/a.html More{B=/kit/2.0/b.html}}"}},

	{"Docsy", "/docs/a/", `<header><nav class="td-navbar navbar"><a class=navbar-brand href=/>Kit</a><ul class=navbar-nav>
<li class=nav-item><a class="nav-link active" href=/docs/>Docs</a><li class=nav-item><a class=nav-link href=/blog/>Blog</a>
<li class="nav-item dropdown"><a class="nav-link dropdown-toggle" href="#">Releases</a><div class=dropdown-menu>
<a class=dropdown-item href=https://v2.test/>v2.0</a><a class=dropdown-item href=https://v1.test/>v1.0</a></div></ul></nav></header>
<div class=td-main><aside class=td-sidebar><div id=td-sidebar-menu><form class=td-sidebar__search><button>Go</button></form>
<nav class="td-sidebar-nav collapse"><ul class=td-sidebar-nav__section><li class="td-sidebar-nav__section-title with-child"><a href=/docs/ class=tree-root>Docs</a><ul>
<li class=td-sidebar-nav__section-title id=m-docs-search-li><input type=checkbox><label><a href=/docs/a/ class=active>A</a></label><ul><li><a href=/docs/a/b/>B</a></ul>
<li class=td-sidebar-nav__section-title><label><a href=/docs/c/>C</a></label></ul></ul></nav></div></aside>
<aside class=td-sidebar-toc><a href=https://code.test/edit>Edit this page</a><a href=/_print/docs/>Print</a></aside><main role=main><h1>A</h1></main></div>`,
		shown{Versions: "v2.0 v1.0", Menu: "Docs=/docs/ Blog=/blog/", Sidebar: "Docs=/docs/{A=/docs/a/{B=/docs/a/b/} C=/docs/c/}"}},

	{"Just the Docs", "/a/", `<div class=side-bar><div class=site-header role=banner><a href=/ class=site-title>Kit</a></div>
<nav aria-label=Main id=site-nav class=site-nav><ul class=nav-list><li class=nav-list-item><a href=/>Home</a>
<li class=nav-list-item><button class=nav-list-expander></button><a href=/a/>A</a><ul class=nav-list><li><a href=/a/b/>B</a></ul></ul>
<div class=nav-category>Recipes</div><ul class=nav-list><li><a href=/r/>R</a></ul></nav><footer>Made with <a href=https://theme.test>a theme</a></footer></div>
<div class=main><div id=main-header class=main-header><nav class=aux-nav><ul><li><a href=https://code.test/>Code</a></ul></nav></div><main><h1>A</h1></main></div>`,
		shown{Menu: "Code=https://code.test/", Sidebar: "Home=/ A=/a/{B=/a/b/} Recipes{R=/r/}"}},

	{"Hugo Book, with the sidebar inside main", "/a/", `<main class=container><aside class=book-menu><nav><h2 class=book-brand><a href=/>Kit</a></h2>
<ul class=book-languages><li><input type=checkbox><label><a role=button>English</a></label><ul><li><a href=/ru/>Русский</a></ul></ul>
<ul><li class=book-section-flat><span>Part</span><ul><li><a href=/a/ class=active>A</a>
<li><input type=checkbox class=toggle><label><a role=button>Shut</a></label><ul><li><a href=/b/>B</a></ul></ul></ul></nav></aside>
<div class=book-page><article><h1>A</h1></article></div></main>`,
		shown{Languages: ":Русский:/ru/", Sidebar: "Part{A=/a/ Shut{B=/b/}}"}},

	{"Material for MkDocs", "/g/a/", `<header class=md-header><nav class=md-header__inner><a class=md-logo href=../..></a><div class=md-header__title><span>Kit</span></div>
<div class=md-select><ul class=md-select__list><li><a href=/ hreflang=en>English</a><li><a href=/es/ hreflang=es>Español</a></ul></div>
<a class=md-source href=https://code.test/>Code</a></nav></header>
<nav class=md-tabs><ul><li><a href=../..>Home</a><li><a href=../>Guide</a></ul></nav>
<main class=md-main><div class="md-sidebar md-sidebar--primary"><nav class=md-nav><label class=md-nav__title>Kit</label><ul>
<li><a href=../..>Home</a><li class=md-nav__item--active><input type=checkbox><div class=md-nav__container><a href=../>Guide</a><label><span class=md-nav__icon></span></label></div>
<nav class=md-nav><label class=md-nav__title>Guide</label><ul><li class=md-nav__item--active><input><label for=__toc>A</label><a href=./ class=md-nav__link--active>A</a>
<nav class=md-nav--secondary><label class=md-nav__title>Table of contents</label><ul><li><a href=#x>X</a></ul></nav></ul></nav>
<li><input><label>More</label><nav class=md-nav><label class=md-nav__title>More</label><ul><li><a href=../../m/>M</a></ul></nav></ul></nav></div>
<div class=md-content><article><h1>A</h1></article></div></main>`,
		shown{Languages: "en:English: es:Español:", Menu: "Home=/ Guide=/g/", Sidebar: "Home=/ Guide=/g/{A=/g/a/} More{M=/m/}"}},

	{"Sphinx Read the Docs", "/a.html", `<title>A — a page &mdash; Kit 1.0 documentation</title><link rel=next href=b.html>
<nav class=wy-nav-side><div class=wy-side-nav-search><a href=index.html>Kit</a></div><div class=wy-menu role=navigation>
<p class=caption role=heading>Use</p><ul><li class=current><a class=current href="#">A</a><ul><li><a href=#x>X</a></ul>
<li><a href=b.html>B</a><ul><li><a href=b.html#y>Y</a><li><a href=c.html>C</a></ul></ul>
<p class=caption role=heading>Meta</p><ul><li><a href=https://code.test/>Code</a></ul></div></nav>
<section class=wy-nav-content-wrap><nav class=wy-nav-top><a href=index.html>Kit</a></nav><div role=main><h1>A</h1>
<aside class=sidebar><a href=1.html>1</a><a href=2.html>2</a><a href=3.html>3</a><a href=4.html>4</a><a href=5.html>5</a></aside></div></section>`,
		shown{Site: "Kit 1.0 documentation", Next: "/b.html", Sidebar: "Use{A=/a.html B=/b.html{C=/c.html}} Meta{Code=https://code.test/}"}},

	{"MkDocs Read the Docs", "/g/a/", `<nav class=wy-nav-side><ul><li class=current><a class=current href="#">Guide</a><ul>
<li class=current><a class=current href=./>A</a></ul><li><a href="#">More</a><ul><li><a href=../../m/>M</a></ul></ul></nav>`,
		shown{Sidebar: "Guide{A=/g/a/} More{M=/m/}"}},

	{"Furo", "/a.html", `<aside class=sidebar-drawer><div class=sidebar-sticky><a class=sidebar-brand href=index.html>Kit</a><div class=sidebar-scroll><div class=sidebar-tree>
<p class=caption role=heading><span>Contents:</span></p><ul><li class="current has-children"><a class=current href="#">A</a><input type=checkbox>
<label><div class=visually-hidden>Toggle navigation of A</div></label><ul><li><a href=b.html>B</a></ul></ul></div></div></div></aside>
<div class=main><article role=main><h1>A</h1></article><footer><div class=related-pages><a class=next-page href=b.html>B</a></div></footer>
<aside class=toc-drawer><ul><li><a href="#">A</a><ul><li><a href=#x>X</a></ul></ul></aside></div>`,
		shown{Next: "/b.html", Sidebar: "A=/a.html{B=/b.html}"}},

	{"Sphinx classic has only the page's own contents", "/l/a.html", `<div class=related role=navigation><ul><li><a href=../genindex.html accesskey=I>index</a>
<li><a href=b.html accesskey=N>next</a><li><a href=index.html accesskey=U>Library</a></ul></div><div role=main><h1>A</h1></div>
<div class=sphinxsidebar><h3><a href=../contents.html>Table of Contents</a></h3><ul><li><a href="#">A</a><ul><li><a href=#x>X</a><li><a href=a.html#y>Y</a></ul></ul>
<h4>Next topic</h4><p class=topless><a href=b.html>B</a></p><div role=note><ul><li><a href=../bugs.html>Bugs</a></ul></div></div>`,
		shown{Next: "/l/b.html", Up: "/l/index.html"}},

	{"a box of neighbours is no sidebar", "/l/b.html", `<link rel=prev href=a.html><link rel=next href=c.html><div role=main><h1>B</h1></div>
<div class=sphinxsidebar><ul><li><a href=../index.html>Overview</a><ul><li><a href=index.html>Library</a><ul>
<li>Previous: <a href=a.html>A</a><li>Next: <a href=c.html>C</a></ul></ul></ul></div>`,
		shown{Previous: "/l/a.html", Next: "/l/c.html"}},

	{"mdBook", "/a.html", `<nav id=sidebar class=sidebar><ol class=chapter><li class="chapter-item affix"><a href=intro.html>Intro</a></li>
<li class=part-title>Basics</li><li class=chapter-item><a href=a.html class=active><strong>1.</strong> A</a></li>
<li><ol class=section><li><a href=b.html><strong>1.1.</strong> B</a></li></ol></li><li class=chapter-item><div>2. Draft</div></li>
<li class=chapter-item><a href=c.html>3. C</a></li><li class=spacer></li><li class=part-title>More</li><li><a href=d.html>4. D</a></li></ol></nav>
<div id=menu-bar class=menu-bar><h1 class=menu-title>Kit</h1><a href=print.html title=Print></a></div><main><h1>A</h1></main>`,
		shown{Sidebar: "Intro=/intro.html Basics{1. A=/a.html{1.1. B=/b.html} 3. C=/c.html} More{4. D=/d.html}"}},

	{"mdBook whose sidebar is made by script", "/a.html", `<nav id=sidebar class=sidebar><mdbook-sidebar-scrollbox></mdbook-sidebar-scrollbox>
<noscript><iframe src=toc.html></iframe></noscript></nav><main><h1>A</h1></main>
<nav class=nav-wrapper><a rel=prev href=intro.html></a><a rel="next prefetch" href=b.html></a></nav>`,
		shown{Previous: "/intro.html", Next: "/b.html"}},

	{"DocBook", "/part.html", `<link rel=home href=index.html title="Kit Manual"><div class=navheader><table><tr><td><a accesskey=p href=a.html>Prev</a>
<td><a accesskey=u href=index.html>Up</a></table></div><h1>Part</h1><div class=toc><dl><dt><span><a href=b.html>1. B</a></span></dt>
<dd><dl><dt><a href=b.html#x>1.1. X</a><dt><a href=c.html>1.2. C</a></dl></dd><dt><a href=d.html>2. D</a></dl></div>`,
		shown{Site: "Kit Manual", Previous: "/a.html", Up: "/index.html", Contents: "1. B=/b.html{1.2. C=/c.html} 2. D=/d.html"}},

	{"Texinfo", "/A.html", `<title>A (Kit Manual)</title><div class=header><p>Next: <a href=B.html accesskey=n rel=next>B</a>, Up: <a href=index.html accesskey=u rel=up>Top</a>
[<a href=Index.html rel=index>Index</a>]</p></div><h2>1 A</h2><table class=menu><tr><td>&bull; <a href=C.html accesskey=1>C</a></table>`,
		shown{Site: "Kit Manual", Next: "/B.html", Up: "/index.html"}},

	{"a home page's lists, under their headings", "/", `<h1>Kit</h1><p>See <a href=/x>X</a>.<h2>Use<a href=#use>¶</a></h2><ul><li><a href=/a>A</a>: first<li>Also <a href=/y>Y</a></ul>
<h2>Build</h2><p><a href=/b>B</a><br>second</p><div class=card><a href=/c>C</a></div>`,
		shown{Contents: "A=/a Build{B=/b C=/c}"}},

	{"release notes in a sidebar are no versions", "/news/2.0", `<aside><ul><li><a href=/news/2.0>2.0</a><li><a href=/news/1.0>1.0</a></ul></aside><h1>2.0</h1>`,
		shown{Sidebar: "2.0=/news/2.0 1.0=/news/1.0"}},

	{"VuePress repeats its menu in the sidebar", "/a.html", `<header class=vp-navbar><span><a href=/>Kit</a></span><div><nav class="vp-navbar-items vp-hide-mobile">
<div><a href=/b.html>Guide</a></div><div><button>Languages</button><ul><li><a href=/a.html>English</a><li><a href=/zh/a.html>简体中文</a></ul></div></nav></div></header>
<aside class=vp-sidebar><nav class=vp-navbar-items>
<div><a href=/b.html>Guide</a></div><div><button>Languages</button><ul><li><a href=/a.html>English</a><li><a href=/zh/a.html>简体中文</a></ul></div></nav>
<ul><li><a href=/a.html>A</a><li><a href=/b.html>B</a></ul></aside><main><h1>A</h1></main>`,
		shown{Languages: ":English:/a.html :简体中文:/zh/a.html", Menu: "Guide=/b.html", Sidebar: "A=/a.html B=/b.html"}},

	{"Docsy's switcher has no name", "/a/", `<aside><nav><div class=dropdown><a class=dropdown-toggle href="#">English</a>
<div class=dropdown-menu><a href=/de/a/>Deutsch</a></div></div><ul><li><a href=/a/>A</a><li><a href=/english/>English</a></ul></nav></aside>`,
		shown{Languages: ":Deutsch:/de/a/", Sidebar: "A=/a/ English=/english/"}},

	{"Hextra has a tree for each width", "/d/a/", `<aside><ul class=hx:md:hidden><li><a href=/d/>Docs</a><ul><li><a href=/d/a/>A</a>
<li><span>More</span><ul><li><a href=/d/b/>B</a></ul></ul></ul>
<ul class=hx:max-md:hidden><li><a href=/d/a/>A</a><li><span>More</span><ul><li><a href=/d/b/>B</a></ul><li><a href=/d/a/>Start</a></ul></aside>`,
		shown{Sidebar: "Docs=/d/{A=/d/a/ More{B=/d/b/}} Start=/d/a/"}},

	{"PyData", "/g/a.html", `<div class=bd-sidebar><div class=sidebar-header-items><nav><ul><li><a href=index.html>Guide</a><li><a href=../x.html>X</a>
<li><a href=../y.html>Y</a></ul></nav></div><nav><ul><li class=current><a href="#">A</a><li><a href=b.html>B</a></ul></nav></div>`,
		shown{Sidebar: "A=/g/a.html B=/g/b.html"}},

	{"Fumadocs has only utility classes", "/g/a", `<aside><div><a class="flex items-center" href=/>Home</a>
<div><button class="flex items-center" aria-expanded=true>Guide</button><div><div><a href=/g/a>A</a><a href=/g/b>B</a></div></div></div>
<a href=/faq>FAQ</a></div></aside><main><h1>A</h1><div><a href=/><div><p>Home</p></div><p>Previous Page</p></a><a href=/g/b><div>Next</div><p>B</p></a></div></main>`,
		shown{Previous: "/", Next: "/g/b", Sidebar: "Home=/ Guide{A=/g/a B=/g/b} FAQ=/faq"}},

	{"Doxygen", "/files.html", `<meta name=generator content="Doxygen 1.9.4"><title>Kit: File List</title>`, shown{Site: "Kit"}},

	{"written by hand", "/b.htm", `<BODY><DIV ID="Menu"><A HREF="index.htm">Home</A> | <A HREF="faq.htm">FAQ</A> | <A HREF="javascript:go()">Go</A></DIV>
<TABLE><TR><TD CLASS="Sidebar"><H3>Basics</H3><A HREF=" a.htm ">A
  page</A><BR><A HREF="b.htm">B</A><BR><H3>More</H3><A HREF="100%25.htm">All</A>
<TD><H1>B</H1><A HREF="a.htm">&laquo; Previous</A> <A HREF="100%25.htm">Next &raquo;</A></TABLE>`,
		shown{Menu: "Home=/index.htm FAQ=/faq.htm", Sidebar: "Basics{A page=/a.htm B=/b.htm} More{All=/100%25.htm}", Previous: "/a.htm", Next: "/100%25.htm"}},
}
