package display

import (
	"html"
	"regexp"
	"strings"

	"github.com/planted/planted/stdlib/report"
)

// plainBox opens an element in which MathJax leaves dollar signs alone.
const plainBox = `<div class="tex2jax_ignore mathjax_ignore">`

// tableHTML lays out a table of strings. It sets no colours, so it follows the notebook's theme.
func tableHTML(table report.Table, rowHeaders bool) string {
	var b strings.Builder
	element := func(tag, style, text string) {
		b.WriteString("<" + tag + ` style="` + style + `">` + html.EscapeString(text) + "</" + tag + ">")
	}
	b.WriteString(plainBox)
	if table.Title != "" {
		element("div", "font-weight:bold;margin-bottom:0.3em", table.Title)
	}
	b.WriteString(`<table style="margin:0 0 0.3em">`)
	styles := columnStyles(table)
	if len(table.Columns) > 0 {
		b.WriteString("<thead><tr>")
		for j, name := range table.Columns {
			element("th", styles[j], name)
		}
		b.WriteString("</tr></thead>")
	}
	b.WriteString("<tbody>")
	for _, row := range table.Rows {
		b.WriteString("\n<tr>")
		for j, cell := range row {
			tag := "td"
			if j == 0 && rowHeaders {
				tag = "th"
			}
			element(tag, styles[j], cell.(string))
		}
		b.WriteString("</tr>")
	}
	b.WriteString("</tbody></table>")
	for _, note := range table.Notes {
		element("div", "font-size:90%", note)
	}
	return b.String() + "</div>"
}

var numeric = regexp.MustCompile(`^([-+]?([0-9.]+(e[-+]?[0-9]+)?%?|Inf)|NaN|[⋮…–]|)$`)

// columnStyles aligns columns of numbers to the right, and the rest to the left.
func columnStyles(table report.Table) map[int]string {
	styles := map[int]string{}
	for j := range table.Columns {
		styles[j] = "text-align:right"
	}
	for _, row := range table.Rows {
		for j, cell := range row {
			if table.Columns == nil || !numeric.MatchString(cell.(string)) {
				styles[j] = "text-align:left;white-space:pre-wrap"
			}
		}
	}
	return styles
}
