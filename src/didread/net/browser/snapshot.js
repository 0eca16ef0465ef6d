// The page as it is displayed, as HTML: open shadow roots and same-origin frames in their places.
// What computed styles hide is marked with an inline style and left for `parse` to drop, so its
// exceptions, such as closed tabs, hold here too. This runs in a world that the page cannot touch.
(limit) => {
  const names = (list) => new Set(list.split(" "));
  const VOID = names("area base br col embed hr img input link meta source track wbr");
  const DROPPED = names("style noscript noembed noframes");
  const UNSTYLED = names("head title meta link base script template source track area");
  const RENAMED = new Map(
    Object.entries({ frameset: "body", frame: "div", xmp: "pre", plaintext: "pre" }),
  );
  const FAR = 999; // pixels off the page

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
      (placed && (box.right + scrollX < -FAR / 2 || box.bottom + scrollY < -FAR / 2)) ||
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

  let html = "<!doctype html>";
  // A stack, since scripts can nest elements deeper than we could recurse.
  const todo = [{ node: Reflect.get(Document.prototype, "documentElement", document) }];
  while (todo.length && html.length <= limit) {
    const { node, end, insideHidden, textHidden } = todo.pop();
    const type = node && get(node, "nodeType");
    if (end) html += end;
    if (type === Node.TEXT_NODE) html += textHidden ? " " : escaped(node.data);
    if (type !== Node.ELEMENT_NODE) continue;

    const name = get(node, "localName");
    if (DROPPED.has(name)) continue;
    const style = UNSTYLED.has(name) ? null : getComputedStyle(node);
    const hidden = style && hiding(node, style, insideHidden);
    const framed = /^i?frame$/.test(name) && node.contentDocument?.body;
    const tag = framed || (name === "frameset" && node !== document.body) ? "div" : (RENAMED.get(name) ?? name);
    html += `<${tag}${attributes(node, hidden, style)}>`;
    if (VOID.has(tag)) continue;

    // Words in two inline tags must not run together where styles set them apart.
    const apart = style && !/^(inline|contents|none|ruby.*|.*math)$/.test(style.display);
    todo.push({ end: `</${tag}>${apart && /^(span|a|.*-.*)$/.test(tag) ? " " : ""}` });
    if (name === "script") {
      html += node.textContent.replace(/<(?=[/!])/g, "\\u003c");
    } else if (tag !== "iframe") {
      const inherited = { insideHidden: insideHidden || hidden };
      inherited.textHidden = style && hidesOwnText(style, inherited.insideHidden);
      const children = displayedChildren(framed || node, name);
      for (let i = children.length; i--; ) todo.push({ node: children[i], ...inherited });
    }
  }
  return { url: location.href, html: html.slice(0, limit).toWellFormed(), whole: !todo.length };
};
