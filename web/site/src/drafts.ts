// Keeps work through a reload, and unsaved work through closing the tab.
//
// A tab keeps whatever it has open in `sessionStorage`. While that is unsaved, it is also a draft in
// `localStorage`, under a key of its own, until it is saved, discarded or deleted.

export interface Draft {
  /** The scene or replay as last saved, with its files, packed as a link is. */
  readonly saved: string;
  /** Its text, if that has been edited since. */
  readonly unsaved?: string | undefined;
  readonly title: string;
  /** When it was last changed, in milliseconds since 1970. */
  readonly time: number;
}

const FOLDER = new URL(".", location.href).pathname;
/** A draft's key is this, or this and a space and an id. */
const DRAFT = `impel draft ${FOLDER}`;
const OWN_KEY = `impel own draft ${FOLDER}`;
const RUNNING = `${DRAFT} is running`;
/** The part of the address that asks for a draft. */
const QUERY = "draft";

/** A browser may refuse storage, or have no room. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function parse(stored: string | null | undefined): Draft | undefined {
  const draft = attempt(() => JSON.parse(stored ?? "") as Partial<Draft> | null);
  if (typeof draft?.saved !== "string") return undefined;
  const unsaved = typeof draft.unsaved === "string" ? draft.unsaved : undefined;
  return { saved: draft.saved, unsaved, title: draft.title ?? "A scene", time: draft.time ?? 0 };
}

const stored = (key: string) => attempt(() => localStorage.getItem(key));

export class Drafts {
  /** Whether leaving the page would lose unsaved work. */
  isAtRisk = false;
  /** The key of this tab's draft. */
  #key = attempt(() => sessionStorage.getItem(OWN_KEY)) ?? DRAFT;
  /** What this tab took up or wrote there. If the key holds anything else, another tab has it. */
  #own = attempt(() => sessionStorage.getItem(DRAFT));

  /** The draft that the address asks for; or this tab's; or, unless it has a link, the latest. */
  restore(hasLink: boolean): Draft | undefined {
    const id = new URLSearchParams(location.search).get(QUERY);
    if (id !== null) history.replaceState(null, "", location.pathname);
    const asked = id === null ? undefined : DRAFT + id;
    const key = asked ?? (this.#own || hasLink ? undefined : this.others()[0]?.[0]);
    if (key !== undefined && stored(key)) [this.#key, this.#own] = [key, stored(key)];
    return parse(this.#own);
  }

  /** The keys and drafts that are not this tab's, with the latest first. */
  others(): [string, Draft][] {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const ours = keys.filter((key) => key === DRAFT || key.startsWith(`${DRAFT} `));
    const drafts = ours.flatMap((key): [string, Draft][] => {
      const draft = parse(stored(key));
      return draft && !(key === this.#key && this.#holdsKey()) ? [[key, draft]] : [];
    });
    return drafts.sort(([, a], [, b]) => b.time - a.time);
  }

  /** The address that opens a draft. */
  address(key: string): string {
    return `?${new URLSearchParams({ [QUERY]: key.slice(DRAFT.length) }).toString()}`;
  }

  delete(key: string): void {
    attempt(() => localStorage.removeItem(key));
  }

  keep(title: string, saved: string | undefined, unsaved: string | undefined): void {
    // One that has grown too large to pack leaves its last draft.
    if (saved === undefined && unsaved !== undefined) {
      this.isAtRisk = true;
      return;
    }
    const draft = JSON.stringify({ title, time: Date.now(), saved, unsaved });
    if (!this.#holdsKey()) this.#key = `${DRAFT} ${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
    const isKept = attempt(() => {
      if (unsaved === undefined) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, draft);
      return true;
    });
    attempt(() => {
      sessionStorage.removeItem(DRAFT);
      sessionStorage.setItem(OWN_KEY, this.#key);
      sessionStorage.setItem(DRAFT, draft);
    });
    this.#own = draft;
    this.isAtRisk = unsaved !== undefined && !isKept;
  }

  #holdsKey(): boolean {
    return typeof this.#own === "string" && stored(this.#key) === this.#own;
  }
}

/** Whether this tab last ended without a goodbye, as it does when a scene has frozen it. */
export function wasCutOff(): boolean {
  return attempt(() => sessionStorage.getItem(RUNNING)) === "true";
}

export function markRunning(isRunning: boolean): void {
  attempt(() => sessionStorage.setItem(RUNNING, String(isRunning)));
}
