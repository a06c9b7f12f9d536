// Reads the game from the wiki's history. Anyone can edit a page, so only what the referee's own
// revisions added is believed.

const FORMAT = 1;
const NEW_PAGE = -1; // the edit that creates a lobby cannot know its id
const MARK = /<!-- pbp-taps ([\w+/=]+) -->/g;
const NOTICE = /<!-- pbp:notice (\S+) -->((?:<!-- pbp:record [\w+/=\n]+ -->)*)/g;
// The referee's notices have this summary. They keep whatever others have left on the page.
const NOTICE_SUMMARY = /^pbp(?: ·|:) /;
const TAP_SUMMARY = /^(.*) · pbp-tap(?: turn (\w+))?( sealed)?(?: key (\w+))?$/;
const MOST_POSTS = 4;
const MOST_REVISIONS_SEARCHED = 8; // for the answer to one post

const account = Number(mw.config.get("wgUserId"));
const api = new mw.Api({ parameters: { formatversion: 2, errorformat: "plaintext" } });
const pageTitle = new mw.Title(mw.config.get("wgPageName"));

class WikiError extends Error {
  constructor(code, reply) {
    super(reply?.errors?.[0]?.text ?? code);
    this.code = code;
  }
}

/** @returns {Promise<any>} */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.done(resolve).fail((code, reply) => reject(new WikiError(code, reply)));
  });

const query = async (values) => (await settled(api.get({ action: "query", ...values }))).query;

/** @returns {Promise<[Place, Place]>} the page and its talk page, as they stand now */
async function places() {
  const titles = [pageTitle, pageTitle.getTalkPage() ?? pageTitle].map((one) => one.getPrefixedText());
  const { pages, normalized = [] } = await query({ prop: "info", titles });
  const [page, talk] = titles
    .map((title) => normalized.find((one) => one.from === title)?.to ?? title)
    .map((title) => pages.find((one) => one.title === title));
  if (page.pageid !== mw.config.get("wgArticleId")) throw new Trouble("moved");
  const place = (found) => ({ title: found.title, newest: found.lastrevid ?? 0 });
  return [place(page), place(talk)];
}

const remembered = new Map();

// For what cannot change: a revision, or a history up to one.
function once(name, fetch) {
  const forget = (error) => {
    remembered.delete(name);
    throw error;
  };
  if (!remembered.has(name)) remembered.set(name, fetch().catch(forget));
  return remembered.get(name);
}

/**
 * @param {Place} place
 * @returns {Promise<Revision[]>} newest first
 */
async function revisionsBy(user, place, rvlimit) {
  if (!place.newest) return [];
  return once(`${user} ${place.newest}`, async () => {
    const asked = { titles: place.title, rvstartid: place.newest, rvuser: `#${user}`, rvlimit };
    const { pages } = await query({ prop: "revisions", rvprop: "ids|comment|timestamp", ...asked });
    return pages[0].revisions ?? [];
  });
}

/** @returns {Promise<string>} empty if it is hidden */
async function textOf(revids) {
  if (!revids) return "";
  return once(revids, async () => {
    const { pages } = await query({ prop: "revisions", revids, rvprop: "content", rvslots: "main" });
    return pages?.[0].revisions[0].slots.main.content ?? "";
  });
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// A section's text is below its marker, and a reply's is beside it.
function noticesIn(text) {
  return Array.from(text.matchAll(NOTICE), (found) => {
    const rest = text.slice(found.index + found[0].length);
    const end = rest.search(rest.startsWith("\n") ? /<!-- pbp:notice |\n== |$/ : /\n|$/);
    const records = Array.from(found[2].matchAll(/record (\S+)/g), (record) => record[1]);
    return { hidden: found[0], key: found[1], records, wikitext: rest.slice(0, end) };
  });
}

/**
 * @param {Revision[]} later the referee's, oldest first
 * @returns {Promise<Answer | null>}
 */
async function answerTo(posted, later) {
  const replyKey = `-r${posted}-`;
  /** @type {Answer | null} */
  let announced = null;
  for (const { revid, parentid } of later) {
    const after = await textOf(revid);
    const about = noticesIn(after).filter(
      (one) => one.key.includes(replyKey) || one.wikitext.includes(`[[:Special:Diff/${posted}|`),
    );
    const before = about.length ? await textOf(parentid) : "";
    const isNew = ({ hidden, wikitext }) =>
      after.split(hidden).length > before.split(hidden).length &&
      !before.includes(hidden + wikitext.replace(/[\s:]+$/, ""));
    const added = about.filter(isNew);
    const refusal = added.find((one) => one.key.includes(replyKey) && !/-(ok|for\d+)$/.test(one.key));
    const reply = refusal ?? added.find((one) => one.key.endsWith("-ok"));
    if (reply) return { revision: revid, refuses: Boolean(refusal), wikitext: reply.wikitext };
    // The key in a sealed post is announced before its order is refused.
    if (added.length) announced ??= { revision: revid, refuses: false, wikitext: added[0].wikitext };
  }
  return announced;
}

/**
 * The player's latest tapped post, and those that waited together with it.
 * @param {Place} place
 * @param {Seat} seat
 * @returns {Promise<Post[]>}
 */
async function postsOn(place, seat) {
  const [own, said] = await Promise.all([
    revisionsBy(account, place, 50),
    revisionsBy(BUILT_IN.referee, place, 500),
  ]);
  const tapped = own.filter((one) => TAP_SUMMARY.test(one.comment ?? ""));
  const since = said.find((one) => one.revid < tapped[0]?.revid)?.revid ?? 0;
  const together = tapped.filter((one) => one.revid > since).slice(0, MOST_POSTS);
  const reading = together.map(async ({ revid, comment = "", timestamp }) => {
    const [, line, turn = "", sealed, key = ""] = TAP_SUMMARY.exec(comment) ?? [];
    const later = said.filter((one) => one.revid > revid && NOTICE_SUMMARY.test(one.comment ?? ""));
    const searched = later.reverse().slice(0, MOST_REVISIONS_SEARCHED);
    const isCurrent = !turn || Boolean(seat.turns?.includes(turn));
    const played = revid <= (seat.last ?? 0);
    const overtaken = played || searched.length < later.length;
    // Nobody is shown the answer to a move that was played, or to a turn that is long past.
    const answer = !isCurrent && overtaken ? null : await answerTo(revid, searched);
    const waiting = !answer && !overtaken && isCurrent;
    const time = Date.parse(timestamp);
    return { revision: revid, time, line, turn, sealed: Boolean(sealed), key, answer, waiting };
  });
  return Promise.all(reading);
}

// A lobby is drawn and answered in one edit, whose summary then names the referee's key.
/** @param {Revision} revision */
const isDrawing = ({ comment }) =>
  comment !== undefined && (!NOTICE_SUMMARY.test(comment) || comment.includes(` #key-${BUILT_IN.key.slice(0, 8)}`));

/** @returns {Promise<State | null>} null if the referee does not keep this page */
async function readState() {
  const [page, talk] = await places();
  const drawn = (await revisionsBy(BUILT_IN.referee, page, 50)).find(isDrawing)?.revid ?? 0;
  const marks = [...(await textOf(drawn)).matchAll(MARK)];
  if (marks.length !== 1) return null;
  /** @type {Published} */
  const published = await unpack(marks[0][1]);
  if (published.page !== mw.config.get("wgArticleId") && published.page !== NEW_PAGE) return null;
  language = published.language;
  if (published.format !== FORMAT) throw new Trouble("old_gadget");
  /** @type {Seat} */
  const outsider = { accounts: [], taps: published.anyone };
  const seat = published.seats.find((one) => one.accounts.includes(account)) ?? outsider;
  const used = [
    ...(seat.name || seat.taps.some((tap) => !tap.on_page) ? [talk] : []),
    ...(seat.taps.some((tap) => tap.on_page) ? [page] : []),
  ];
  const posts = (await Promise.all(used.map((place) => postsOn(place, seat)))).flat();
  posts.sort((one, other) => other.revision - one.revision);
  const said = seat.letters ? await revisionsBy(BUILT_IN.referee, talk, 500) : [];
  return { page, talk, drawn, published, seat, said, posts };
}

// The wiki renders it, in a document that runs and loads nothing; only its words and titles are kept.
/** @returns {Promise<{ words: string, titles: string[] }>} */
function readable(wikitext) {
  const text = wikitext
    .replace(/<div[^>]*>PBP1SEAL[^<]*<\/div>/g, "")
    .replace(/^\s*[^\n]{0,300}?\(\[\[:Special:Diff\/\d+\|[^\]]*\]\]\): /, "");
  return once(text, async () => {
    const asked = { action: "parse", text, contentmodel: "wikitext", prop: "text|links" };
    const { parse } = await settled(api.post({ ...asked, disablelimitreport: true }));
    const body = new DOMParser().parseFromString(parse.text, "text/html").body;
    cutSignature(body);
    const isOther = (link) => link.exists && link.ns >= 0 && link.ns !== 2 && link.ns % 2 === 0;
    const titles = parse.links.filter(isOther).map((link) => link.title);
    return { words: (body.textContent ?? "").trim(), titles };
  });
}

/** @param {HTMLElement} body */
function cutSignature(body) {
  const prefix = `${mw.config.get("wgFormattedNamespaces")[2]}:`;
  const isSigner = (link) => link.textContent === BUILT_IN.name || link.title === prefix + BUILT_IN.name;
  const signature = [...body.querySelectorAll("a")].findLast(isSigner);
  while (signature?.nextSibling) signature.nextSibling.remove();
  signature?.remove();
}
