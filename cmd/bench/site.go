package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A site is a folder of files, named by their URL paths.
type site struct {
	root      string
	pages     []string
	assets    []string
	pageBytes int64
}

var assetExtensions = strings.Fields(".css .js .png .jpg .jpeg .gif .svg .webp .ico .woff .woff2 .ttf .pdf .zip")

func readSite(folder string) (*site, error) {
	root, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	s := &site{root: root}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		info, missing := os.Stat(filepath.Join(root, name))
		switch {
		case err != nil || missing != nil || info.IsDir(): // Packaged sites have links that lead nowhere.
		case filepath.Ext(name) == ".html":
			s.pages, s.pageBytes = append(s.pages, "/"+name), s.pageBytes+info.Size()
		case slices.Contains(assetExtensions, filepath.Ext(name)):
			s.assets = append(s.assets, "/"+name)
		}
		return err
	})
	if err == nil && len(s.pages) == 0 {
		err = fmt.Errorf("%s has no .html files", folder)
	}
	return s, err
}

func (s *site) read(path string) ([]byte, error) { return os.ReadFile(filepath.Join(s.root, path)) }

// sample returns the pages that a load asks for: every third one, or all of a small site.
func (s *site) sample() (paths []string) {
	for i, path := range s.pages {
		if i%3 == 0 || len(s.pages) < 100 {
			paths = append(paths, path)
		}
	}
	return paths
}
