// Keeps work through a reload, and unsaved work through closing the tab.
//
// Each tab has a draft of its own. The latest unsaved one is also kept for a later visit.

export interface Draft {
  /** The scene as last saved, with its files, packed as a link is. */
  readonly saved: string;
  /** Its text, if that has been edited since. */
  readonly unsaved?: string | undefined;
}

const DRAFT = `impel draft ${new URL(".", location.href).pathname}`;
const RUNNING = `${DRAFT} is running`;

/** A browser may refuse storage, or have no room. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export class Drafts {
  /** Whether leaving the page would lose unsaved work. */
  isAtRisk = false;
  /** The draft that this tab took up or wrote. Any other in `localStorage` is not its to drop. */
  #own: string | null | undefined;

  /** This tab's draft; or else, unless it has come by a link, that of an earlier visit. */
  restore(hasLink: boolean): Draft | undefined {
    this.#own = attempt(() => sessionStorage.getItem(DRAFT));
    if (!hasLink) this.#own ??= attempt(() => localStorage.getItem(DRAFT));
    const draft = attempt(() => JSON.parse(this.#own ?? "") as Partial<Draft> | null);
    if (typeof draft?.saved !== "string") return undefined;
    const unsaved = typeof draft.unsaved === "string" ? draft.unsaved : undefined;
    return { saved: draft.saved, unsaved };
  }

  keep(saved: string | undefined, unsaved: string | undefined): void {
    const draft = JSON.stringify({ saved, unsaved });
    attempt(() => {
      if (localStorage.getItem(DRAFT) === this.#own) localStorage.removeItem(DRAFT);
      if (saved && unsaved !== undefined) localStorage.setItem(DRAFT, draft);
    });
    const isKept = attempt(() => {
      sessionStorage.removeItem(DRAFT);
      sessionStorage.setItem(DRAFT, draft);
      return saved !== undefined;
    });
    this.#own = draft;
    this.isAtRisk = unsaved !== undefined && !isKept;
  }
}

/** Whether this tab last ended without a goodbye, as it does when a scene has frozen it. */
export function wasCutOff(): boolean {
  return attempt(() => sessionStorage.getItem(RUNNING)) === "true";
}

export function markRunning(isRunning: boolean): void {
  attempt(() => sessionStorage.setItem(RUNNING, String(isRunning)));
}
