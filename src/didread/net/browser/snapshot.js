// The page as it is displayed, as HTML: open shadow roots and same-origin frames in their places.
// What computed styles hide is marked with an inline style and left for `parse` to drop, so its
// exceptions, such as closed tabs, hold here too. This runs in a world that the page cannot touch.
(limit) => {
  const names = (list) => new Set(list.split(" "));
  const VOID = names("area base br col embed hr img input link meta source track wbr");
  const DROPPED = names("style noscript noembed noframes");
  const UNSTYLED = names("head title meta link base template source track area");
  const RENAMED = new Map(
    Object.entries({ frameset: "body", frame: "div", xmp: "pre", plaintext: "pre" }),
  );
  const FAR = 500; // pixels off the page
  const DATA_SCRIPT = /ld\+json|math/;
  const FURNITURE = ["nav", "menu", "header", "footer"]
    .map((word) => `${word}, [class*=${word} i], [id*=${word} i]`)
    .concat("a, aside, button, head")
    .join();

  // A form's fields shadow its properties: <input name="attributes">.
  const get = (element, property) => Reflect.get(Element.prototype, property, element);
  const call = (element, method, ...args) => Element.prototype[method].apply(element, args);
  const escaped = (text) => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);

  const isAnimated = (style) =>
    style.transform !== "none" ||
    style.animationName !== "none" ||
    (/opacity|all/.test(style.transitionProperty) && /[1-9]/.test(style.transitionDuration));

  const isOutOfSight = (element, style) => {
    const placed = style.position === "absolute" || style.position === "fixed";
    const crops = /hidden|clip/.test(style.overflow) && !/^(inline|contents)$/.test(style.display);
    if (!placed && !crops) return parseFloat(style.textIndent) < -FAR;
    if (element === element.ownerDocument.body || element.parentNode === element.ownerDocument) {
      return false; // their overflow is the window's
    }
    const box = call(element, "getBoundingClientRect");
    return (
      (placed && (box.right + scrollX < -FAR || box.bottom + scrollY < -FAR)) ||
      (placed && /^rect\(([01]px,? ?){4}\)$/.test(style.clip)) ||
      (crops && Math.min(box.width, box.height) <= 1 && !hasLooseChild(element, style))
    );
  };
  // A box of no size does not crop a child that is placed against something further out.
  const hasLooseChild = (element, style) =>
    [...call(element, "querySelectorAll", "*")].some((inner) => {
      const { position } = getComputedStyle(inner);
      return position === "fixed" || (position === "absolute" && style.position === "static");
    });
  const hasVisibleChild = (element) =>
    [...call(element, "querySelectorAll", "*")].some((inner) =>
      call(inner, "checkVisibility", { visibilityProperty: true }),
    );

  // The "Yes" that stands for a tick in a table is placed out of sight, and `parse` keeps it.
  const labelsACell = (element) =>
    call(element, "matches", "td [class*=only], td [class*=hidden]") &&
    get(element, "textContent").length < 40;

  // The inline style that hides an element as its computed style does; empty if it is on show.
  const hiding = (element, style, insideHidden) => {
    const isGone =
      style.display === "none" ||
      style.contentVisibility === "hidden" ||
      (!insideHidden && isOutOfSight(element, style) && !labelsACell(element));
    if (isGone) return "display:none";
    if (style.visibility !== "visible" && !insideHidden && !hasVisibleChild(element)) {
      return "visibility:hidden";
    }
    // Text that fades in as it is scrolled to is transparent until then.
    return style.opacity < 0.05 ? `opacity:0${isAnimated(style) ? ";animation:a" : ""}` : "";
  };

  // These styles are inherited, and a child may undo them, so they are judged text by text.
  const hidesOwnText = (style, insideHidden) =>
    (style.visibility !== "visible" && !insideHidden) ||
    parseFloat(style.fontSize) < 2 ||
    ((/^rgba\(.*, 0\)$/.test(style.color) || style.color === style.backgroundColor) &&
      style.backgroundImage === "none" &&
      !/^rgb\(/.test(style.webkitTextFillColor === style.color ? "" : style.webkitTextFillColor));

  const attributes = (element, hidden, styled) => {
    let written = hidden ? ` style="${hidden}"` : "";
    for (const { name, value } of get(element, "attributes")) {
      if (styled && (name === "style" || (name === "hidden" && !hidden))) continue;
      // A frame's links are relative to the frame.
      const framed = name === "href" && element.ownerDocument !== document;
      const kept = framed && typeof element.href === "string" ? element.href : value;
      if (name !== "srcdoc") written += ` ${name}="${escaped(kept)}"`;
    }
    return written;
  };

  const displayedChildren = (element, name) => {
    const assigned = name === "slot" ? element.assignedNodes?.() : null;
    if (assigned?.length) return assigned;
    return get(element, "shadowRoot")?.childNodes ?? get(element, "childNodes");
  };

  // A script can put a block in a paragraph. Parsed again, it would leave it, and its hiding.
  const wouldSpill = (element, name) =>
    name === "p" && call(element, "querySelector", "p, div, ul, ol, table, section, pre, h2, h3");

  const tagFor = (element, name, frameBody) =>
    frameBody || (name === "frameset" && element !== document.body) || wouldSpill(element, name)
      ? "div"
      : (RENAMED.get(name) ?? name);

  // A script that has run is no sign of text to come, but its source may still betray a wall.
  const spent = (script) =>
    `<!-- ${`${script.src} ${script.textContent.slice(0, 5000)}`.replace(/--!?>/g, "")} -->`;

  let html = "<!doctype html>";
  let hasContent = false;
  // A stack, since scripts can nest elements deeper than we could recurse.
  const todo = [{ node: Reflect.get(Document.prototype, "documentElement", document) }];
  while (todo.length && html.length <= limit) {
    const { node, end, insideHidden, textHidden, isFurniture } = todo.pop();
    const type = node && get(node, "nodeType");
    if (end) html += end;
    if (type === Node.TEXT_NODE) {
      html += textHidden ? " " : escaped(node.data);
      hasContent ||= !(textHidden || insideHidden || isFurniture) && /\S/.test(node.data);
    }
    if (type !== Node.ELEMENT_NODE) continue;

    const name = get(node, "localName");
    if (DROPPED.has(name)) continue;
    if (name === "script") {
      const data = () => node.textContent.replace(/<(?=[/!])/g, "\\u003c");
      const isData = DATA_SCRIPT.test(node.type);
      html += isData ? `<script${attributes(node)}>${data()}</script>` : spent(node);
      continue;
    }
    const style = UNSTYLED.has(name) ? null : getComputedStyle(node);
    const hidden = style && hiding(node, style, insideHidden);
    const frameBody = /^i?frame$/.test(name) && node.contentDocument?.body;
    const tag = tagFor(node, name, frameBody);
    html += `<${tag}${attributes(node, hidden, style)}>`;
    if (VOID.has(tag)) continue;

    // Words in two inline tags must not run together where styles set them apart.
    const apart = style && !/^(inline|contents|none|ruby.*|.*math)$/.test(style.display);
    todo.push({ end: `</${tag}>${apart && /^(span|a|.*-.*)$/.test(tag) ? " " : ""}` });
    const inherited = {
      insideHidden: insideHidden || hidden,
      textHidden: style && hidesOwnText(style, insideHidden || hidden),
      isFurniture: isFurniture || call(node, "matches", FURNITURE),
    };
    const children = tag === "iframe" ? [] : displayedChildren(frameBody || node, name);
    for (let i = children.length; i--; ) todo.push({ node: children[i], ...inherited });
  }
  if (!hasContent) html += "<script></script>"; // menus alone are still a shell
  return { url: location.href, html: html.slice(0, limit).toWellFormed(), whole: !todo.length };
};
