export const STYLE = `
:root { color-scheme: light dark; --page: #f1f3f5; --card: #fff; --text: #1a1b1e; --dim: #565d65; --line: #ced4da;
  --accent: #3b5bdb; --tint: #edf2ff; --bad: #b02525; }
@media (prefers-color-scheme: dark) { :root { --page: #1a1b1e; --card: #25262b; --text: #e9ecef; --dim: #adb5bd;
  --line: #495057; --accent: #91a7ff; --tint: #2b3050; --bad: #ffa8a8; } }
* { box-sizing: border-box; }
body { margin: 0; padding: min(8vh, 4vw) 12px; background: var(--page); color: var(--text);
  font: 16px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 28rem; margin: auto; padding: clamp(18px, 5vw, 28px); background: var(--card);
  border: 1px solid var(--line); border-radius: 12px; }
h1 { margin: 0 0 16px; font-size: 1.35rem; line-height: 1.25; }
p { margin: 12px 0; }
.brand { margin: 0 0 6px; color: var(--accent); font-weight: 700; }
small, dt, .note { color: var(--dim); font-size: .875rem; }
small { display: block; }
dl { margin: 0; padding: 4px 14px 12px; background: var(--page); border-radius: 8px; }
dt { margin-top: 8px; }
dd { margin: 0; overflow: hidden; }
.error { color: var(--bad); font-weight: 600; }
.field, legend { display: block; margin: 14px 0 4px; padding: 0; font-weight: 600; }
.field + input, button { width: 100%; min-height: 44px; padding: 8px 12px; font: inherit; color: inherit;
  background: none; border: 1px solid var(--dim); border-radius: 8px; }
fieldset { margin: 14px 0 0; padding: 0; border: 0; }
.choice { display: flex; gap: 12px; margin-top: 8px; padding: 10px 12px; border: 1px solid var(--line);
  border-radius: 8px; cursor: pointer; }
.choice:has(:checked) { background: var(--tint); border-color: var(--accent); }
.choice input { flex: none; width: 18px; height: 18px; margin: 3px 0 0; accent-color: var(--accent); }
.buttons { display: flex; gap: 10px; margin-top: 20px; }
button { font-weight: 600; cursor: pointer; }
button:first-child { color: var(--card); background: var(--accent); border-color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
`;
