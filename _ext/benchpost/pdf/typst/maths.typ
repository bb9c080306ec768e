// What formulas need beyond Typst's own `math` module.

// A symbol takes its slant and spacing from what it is; a string is upright text.
#let s(character) = [#symbol(character)]
#let tab = $&$.body
#let boxed(body) = box(stroke: 0.5pt, inset: 0.3em, math.equation(math.display(body)))

#let inline(formula, alt: none) = math.equation(alt: alt, formula(1em))

// A display. `formula` takes the gap before its rows' own numbers; it shrinks if it is too large.
#let display(formula, number: none, alt: none, has-row-numbers: false) = layout(space => {
  let equation(gap) = math.equation(block: true, alt: alt, formula(gap))
  let (width, height) = measure(equation(0pt))
  let room = space.width - if number == none { 0pt } else { measure(number).width + 10pt }
  let body = if width > room or height > space.height {
    set text(size: 1em * calc.min(room / width, 0.95 * space.height / height))
    equation(0pt)
  } else if has-row-numbers and room.pt() < calc.inf {
    align(end, box(equation((room - width) / 2)))
  } else { equation(0pt) }
  if number == none { return body }
  let balance = calc.max(0pt, calc.min(space.width - room, room - width))
  grid(columns: (balance, 1fr, space.width - room), [], body, align(end + horizon, number))
})
