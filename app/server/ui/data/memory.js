// What the browser remembers, as JSON. Where storage is forbidden or full, it lasts until the page is reloaded.

function memory(storage) {
  const latest = new Map();
  return {
    get(name) {
      try {
        return latest.has(name) ? latest.get(name) : JSON.parse(window[storage].getItem(`nymgate.${name}`));
      } catch {
        return null;
      }
    },
    set(name, value) {
      latest.set(name, value);
      try {
        window[storage].removeItem(`nymgate.${name}`);
        if (value) window[storage].setItem(`nymgate.${name}`, JSON.stringify(value));
      } catch {
        // `latest` has it.
      }
    },
  };
}

/** The token, the key, the open conversation's name and unsent drafts. They go when the tab is closed. */
export const thisTab = memory("sessionStorage");
/** The language, the theme and the model. Nothing personal. */
export const preferences = memory("localStorage");
