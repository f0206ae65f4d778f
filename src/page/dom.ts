export type Child = Node | string | false | null | undefined | readonly Child[];

function nodesOf(child: Child): Array<Node | string> {
  if (typeof child === 'string' || child instanceof Node) return [child];
  return child ? child.flatMap(nodesOf) : [];
}

/** Makes an element. A string becomes a text node: nothing on the page is ever parsed as HTML. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const node of nodesOf(children)) element.append(node);
  return element;
}

/** A button that ignores presses while its action runs. It stays enabled, so that it keeps the focus. */
export function button(label: string, action: () => unknown, style: 'primary' | 'plain' = 'plain'): HTMLButtonElement {
  const element = el('button', { type: 'button', class: `button ${style}` }, label);
  element.addEventListener('click', async () => {
    if (element.ariaDisabled === 'true') return;
    element.ariaDisabled = 'true';
    try {
      await action();
    } finally {
      element.ariaDisabled = null;
    }
  });
  return element;
}

export function linkButton(label: string, href: string, attributes: Record<string, string> = {}): HTMLAnchorElement {
  return el('a', { class: 'button plain', href, rel: 'noreferrer', ...attributes }, label);
}

export const code = (text: string): HTMLElement => el('code', {}, text);

/** Text whose backticks mark code. */
export function prose(text: string): Child {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? code(part) : part));
}

/** A text to hand over, and the button that copies it. Where the clipboard is refused, the text is selected. */
export function copyable(label: string, text: string, rows: number): { field: HTMLElement; copy: HTMLElement } {
  const area = el('textarea', { readonly: '', rows: String(rows), spellcheck: 'false' }, text);
  const copy = button('Copy', async () => {
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = 'Copied';
    } catch {
      area.closest('details')?.setAttribute('open', '');
      area.select();
      copy.textContent = 'Selected: copy it yourself';
    }
  });
  copy.ariaLive = 'polite';
  return { field: el('label', { class: 'field' }, el('span', {}, label), area), copy };
}

/** Replaces what `place` holds. With `focus`, a screen reader and the keyboard go on from its first heading. */
export function fill(place: Element, content: Child, { focus = false } = {}): void {
  place.replaceChildren(...nodesOf(content));
  const heading = focus ? place.querySelector<HTMLElement>('h1, h2, h3') : null;
  heading?.setAttribute('tabindex', '-1');
  heading?.focus();
}

/** Shows a whole screen. */
export function show(title: string, content: Child, options?: { focus: boolean }): void {
  document.title = `${title} · ruleseal`;
  fill(document.querySelector('main') ?? document.body, content, options);
}
