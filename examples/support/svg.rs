//! What the pictures share. Each has a background of its own, so it is legible on any page.

const STYLE: &str = "\
text { font: 12px system-ui, sans-serif; fill: #1f2328 }
.page { fill: #fff }
.rule { stroke: #d0d7de }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 }
  .page { fill: #0d1117 }
  .rule { stroke: #3d444d }
}";

/// A whole picture of this size in pixels, with `title` in its top 30.
pub(crate) fn document(title: &str, [width, height]: [usize; 2], body: &str) -> String {
    let title = escape(title);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">
<title>{title}</title>
<style>
{STYLE}
</style>
<rect class="page" width="{width}" height="{height}" rx="6"/>
<text x="12" y="21" style="font-weight: 600">{title}</text>
{body}</svg>
"#
    )
}

/// A light colour for each number. Steps of the golden angle keep close numbers far apart in hue.
pub(crate) fn colour(number: usize) -> String {
    format!("hsl({}, 62%, 68%)", (210 + number * 137) % 360)
}

/// Text that stays text, in an element or in an attribute.
pub(crate) fn escape(text: &str) -> String {
    let allowed = text.replace(char::is_control, " ");
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
