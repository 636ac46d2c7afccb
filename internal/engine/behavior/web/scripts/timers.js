// Runs before the page's own scripts, and counts its short timers: a page may draw or save only when one fires.
/* global window */
(() => {
  const LONGEST = 3000;
  // A longer chain of timers is a clock or a poll, which never ends.
  const DEEPEST = 2;
  /** @type {Set<unknown>} */
  const pending = new Set();
  let depth = 0;
  window.setTimeout = new Proxy(window.setTimeout, {
    apply(original, _, [callback, delay, ...rest]) {
      if (typeof callback !== "function") return Reflect.apply(original, window, [callback, delay, ...rest]);
      const ownDepth = depth + 1;
      /** @type {unknown} */
      const id = Reflect.apply(original, window, [fire, delay]);
      if (ownDepth <= DEEPEST && !(delay > LONGEST)) pending.add(id);
      return id;

      function fire() {
        pending.delete(id);
        depth = ownDepth;
        try {
          callback.apply(window, rest);
        } finally {
          depth = 0;
        }
      }
    },
  });
  for (const name of /** @type {const} */ (["clearTimeout", "clearInterval"])) {
    window[name] = new Proxy(window[name], {
      apply(original, _, [id]) {
        pending.delete(id);
        Reflect.apply(original, window, [id]);
      },
    });
  }
  Object.defineProperty(window, Symbol.for("referee.timers"), { get: () => pending.size });
})();
