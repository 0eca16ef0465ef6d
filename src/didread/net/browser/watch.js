// Runs in every frame before the page's own scripts, and leaves behind a way to ask what the
// text looks like now and how soon a script is due to run. A page that meddles with it can
// change when it is read, and nothing else.
(() => {
  const now = performance.now.bind(performance);
  const due = new Map(); // timer -> when it next fires
  let stirredAt = -Infinity; // the last request for work that has no set time

  // Dismissing a dialog from outside is too slow for a page that opens them in a loop.
  Object.assign(window, { alert() {}, print() {}, confirm: () => false, prompt: () => null });

  const intercept = (owner, name, apply) => {
    owner[name] = new Proxy(owner[name], { apply });
  };
  for (const name of ["setTimeout", "setInterval"]) {
    intercept(window, name, (set, self, [action, delay, ...rest]) => {
      const expect = () => due.set(timer, now() + (Number(delay) || 0));
      const fire = function (...args) {
        name === "setInterval" ? expect() : due.delete(timer);
        return typeof action === "function" ? action.apply(this, args) : (0, eval)(action);
      };
      const timer = set.call(self, fire, delay, ...rest);
      expect();
      return timer;
    });
  }
  for (const name of ["clearTimeout", "clearInterval"]) {
    intercept(window, name, (clear, self, [timer]) => {
      due.delete(timer);
      return clear.call(self, timer);
    });
  }
  for (const [owner, name] of [
    [window, "requestAnimationFrame"],
    [window, "requestIdleCallback"],
    [MessagePort.prototype, "postMessage"], // how React schedules its rendering
  ]) {
    intercept(owner, name, (call, self, args) => {
      stirredAt = now();
      return call.apply(self, args);
    });
  }

  const digest = (text) => {
    let sum = 0;
    for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 31) + text.charCodeAt(i)) | 0;
    return sum;
  };

  const look = (selector) => {
    let text = document.documentElement?.innerText ?? "";
    let wait = now() - stirredAt < 50 ? 0 : 1e9;
    let found = false;
    due.forEach((time) => (wait = Math.min(wait, time - now())));
    for (const animation of document.getAnimations()) {
      const { endTime, localTime } = animation.effect.getComputedTiming();
      if (animation.playState === "running") wait = Math.min(wait, endTime - localTime || 0);
    }
    const roots = [document];
    for (const root of roots) {
      found ||= Boolean(selector && root.querySelector(selector));
      for (const element of root.querySelectorAll("*")) {
        if (element.shadowRoot) {
          roots.push(element.shadowRoot);
          text += element.shadowRoot.textContent;
        }
        const frame = element.contentDocument?.defaultView?.__didread?.look(selector);
        if (frame) {
          text += frame.text;
          wait = Math.min(wait, frame.wait);
          found ||= frame.found;
        }
      }
    }
    return { text, wait, found };
  };

  const report = (selector) => {
    const { text, wait, found } = look(selector);
    return {
      state: document.readyState,
      text: digest(location.href + text),
      words: digest(text.replace(/\d+/g, "")),
      next_script: Math.max(0, wait) / 1000,
      found,
    };
  };
  Object.defineProperty(window, "__didread", { value: Object.freeze({ look, report }) });
})();
