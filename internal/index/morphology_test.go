package index

import (
	"fmt"
	"slices"
	"testing"
)

func TestWordForms(t *testing.T) {
	for _, c := range []struct{ name, lang, query, text, unrelated string }{
		{"end of a compound", "de", "Schlüssel", "Die Zugriffsschlüssel laufen ab.", "Der Schluss."},
		{"inflected end of a compound", "de", "Regel", "Alle Firewallregeln gelten.", "Die Unregelmäßigkeit."},
		{"start of a compound", "de", "Konto", "Die Kontoeinstellungen.", "Die Kontrolle."},
		{"middle of a compound", "de", "Sicherungen", "Der Datensicherungsplan.", "Die Sicht."},
		{"compound in the query", "de", "Sicherungsverzeichnis", "Das Verzeichnis der Sicherung.", "Die Sicht."},
		{"soft hyphens", "de", "Drucker", "Der Dru\u00ADcker.", "Die Sicht."},
		{"Dutch", "nl", "wachtwoord", "Het beheerderswachtwoord verloopt.", "Wacht even."},
		{"Swedish", "sv", "konto", "Ditt användarkonto.", "En kontroll."},
		{"Polish ending", "pl", "serwer", "Lista serwerów.", "Ser."},
		{"Polish change of stem", "pl", "hasło", "Zmiana haseł.", "Hasztagi."},
		{"Ukrainian", "uk", "резервна копія", "Список резервних копій.", "Результат."},
		{"Czech, from one case to another", "cs", "souborech", "Seznam souborů.", "Souhlas."},
		{"Lithuanian", "lt-LT", "vartotojas", "Vartotojų sąrašas.", "Vardas."},
		{"English words in any language", "uk", "caching", "Опція cache.", "Результат."},
		{"Arabic vowel marks", "ar", "كتاب", "هَذَا الكِتَابُ", "قلم"},
		{"Arabic vowel marks in the query", "ar", "كِتَاب", "هذا الكتـــاب", "قلم"},
		{"Arabic hamza", "ar", "ادارة", "لوحة الإدارة", "قلم"},
		{"Persian letter forms", "fa", "كاربر", "فهرست کاربران", "قلم"},
		{"Hebrew vowel marks", "he", "ספר", "סֵפֶר חָדָשׁ", "שולחן"},
		{"Hebrew prefix", "he", "מסמך", "פתח את הַמִּסְמָכִים", "שולחן"},
		{"Hebrew prefix in the query", "he", "והמסמך", "מסמך חדש", "שולחן"},
	} {
		t.Run(c.name, func(t *testing.T) {
			const page = "!lang %s\n# 1\n%s"
			ix := site{"/a": fmt.Sprintf(page, c.lang, c.unrelated), "/b": fmt.Sprintf(page, c.lang, c.text)}.index(t)
			found := must(ix.Find(t.Context(), Query{Text: c.query, Limit: 10}))
			corrected := slices.ContainsFunc(found.Missing, func(m Missing) bool { return m.Correction != "" })
			if !slices.Equal(links(found.Hits), []string{"/b"}) || corrected {
				t.Errorf("%q gave %+v", c.query, found)
			}
		})
	}
}

func TestWordItselfRanksAboveItsCompounds(t *testing.T) {
	ix := site{"/a": "!lang de\n# 1\nDie Netzwerkverbindung.", "/b": "!lang de\n# 1\nDie Verbindung."}.index(t)
	if got := links(find(t, ix, "Verbindung")); !slices.Equal(got, []string{"/b", "/a"}) {
		t.Errorf("got %v", got)
	}
}
