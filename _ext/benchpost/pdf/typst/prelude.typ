// What every page imports.
#import "elements.typ": *
#import "code.typ": *
#import "tables.typ": data-table
#import "contents.typ": room-for-contents
#import "subfigures.typ": subfigures
#import "maths.typ" as maths
#import "template.typ"
#import "settings.typ": fallback-fonts, replacement

#let chosen = if replacement == none { (:) } else { dictionary(replacement) }
#let (book, chapter, paper) = dictionary(template) + chosen
