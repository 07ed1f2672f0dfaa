"""Draws the benchmark's ratios as bars."""
import html

ROW, LEFT, TOP, PER_TIMES, LONGEST = 22, 140, 44, 72, 7


def draw(title: str, ratios: dict[str, float]) -> str:
    """An SVG. The first bar is the headline; one longer than the scale is cut off."""
    width, height = LEFT + PER_TIMES * LONGEST + 76, TOP + ROW * len(ratios) + 26
    parts = [f'<rect width="{width}" height="{height}" fill="#fff"/>',
             f'<text x="12" y="24" font-size="15" font-weight="bold">{html.escape(title)}</text>']
    for row, (name, ratio) in enumerate(ratios.items()):
        y, length = TOP + ROW * row, round(min(ratio, LONGEST) * PER_TIMES)
        label = f"{ratio:.1f}×" + (" →" if ratio > LONGEST else "")
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{html.escape(name)}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{length}" height="{ROW - 5}" '
            f'fill="{"#8db4d8" if row else "#1f5f99"}"/>',
            f'<text x="{LEFT + max(length, PER_TIMES) + 6}" y="{y + 13}">{label}</text>']
    level = LEFT + PER_TIMES
    parts += [f'<path d="M{level} {TOP - 4}V{height - 24}" stroke="#222" stroke-dasharray="3"/>',
              f'<text x="{level}" y="{height - 9}" text-anchor="middle">the same speed</text>']
    opening = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
               'font-family="sans-serif" font-size="13" fill="#222">')
    return "\n".join([opening, *parts, "</svg>\n"])
