package health

// Problem is why a site cannot be read, in whole or in large part. It names no URL and no number, so any caller who may
// read the home page may be told. The zero value is no problem.
type Problem struct {
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

const letIn = "let the crawler in with crawl { header <name> <value> } or crawl { client_ip <address> }"

// The problems that no kind of skip stands for.
var (
	KeptOut      = Problem{"the crawler is kept out, so listings and search are empty", letIn}
	StillKeptOut = Problem{"the crawler is kept out even with its credentials, so listings and search are empty", "check header and client_ip in crawl"}
	NoHome       = Problem{"the crawler finds no home page", "set base, or name a page with crawl { start <path> }"}
	OtherHost    = Problem{"the home page redirects to another host, so listings and search are empty", "use webmcp there, or name that host in public_origin if it is this site"}
	Unfinished   = Problem{"the crawl could not finish, so listings and search may lack pages", "see that the upstream is running; the crawler keeps trying"}
	NoPages      = Problem{"no page is listed", "link to the pages from the home page, or name them with crawl { start <path> }"}
)

// String gives the cause and then the fix.
func (p Problem) String() string {
	if p == (Problem{}) {
		return ""
	}
	return p.Cause + "; " + p.Fix
}

// Report is the outcome of a pass.
type Report struct {
	Problem Problem
	// Detail is the error or an example behind Problem. It may name a protected URL.
	Detail string
	Groups []Group
}

// Judge reports on a pass that finished with so many listed pages. Of several problems, it gives that of the most URLs.
func Judge(listed int, skips []Skip) Report {
	r, readable, most := Report{Groups: Groups(skips)}, listed, 0
	for _, g := range r.Groups {
		if g.Kind == NoText || g.Kind == NoSource { // These are listed, but of no use.
			readable -= len(g.Skips)
		}
	}
	if readable == 0 {
		r.Problem, r.Detail = NoPages, "the crawl found nothing to list"
	}
	for _, g := range r.Groups {
		if g.isProblem != nil && g.isProblem(len(g.Skips), readable) && len(g.Skips) > most {
			r.Problem, r.Detail, most = g.Problem, g.Skips[0].Path+": "+g.Skips[0].Reason, len(g.Skips)
		}
	}
	return r
}
