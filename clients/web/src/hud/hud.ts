import "./styles/base.css";
import "./styles/play.css";
import "./styles/combat.css";
import "./styles/widgets.css";
import "./styles/match.css";
import "./styles/story.css";
import "./styles/menus.css";

import type { HudView, Plate, WidgetView } from "@gavel/client";

import { abilities } from "./abilities";
import { Chat } from "./chat";
import { Combat } from "./combat";
import { hints } from "./controls";
import { cutscene } from "./cutscene";
import { dialogue } from "./dialogue";
import { el, setAttribute, setStyle, show } from "../dom";
import { Feed } from "./feed";
import type { HudHost } from "./host";
import { menus } from "./menus/menus";
import { plates } from "./plates";
import { Prompt } from "./prompt";
import { Puzzle } from "./puzzle";
import { Refusals } from "./reasons";
import { respawnPanel } from "./respawn";
import { announcements, gauges } from "./gauges";
import { markers } from "./markers";
import { ModeMenu } from "./mode-menu";
import { ScoreboardPanel } from "./scoreboard";
import { MatchBar, StageBanner } from "./standing";
import { spectatingPanel } from "./spectating";
import { Stealth } from "./stealth";
import { trialPanel } from "./trial";
import { Variables } from "./variables";
import { VitalsPanel } from "./vitals";
import { weapons } from "./weapons";

/** What has the player's attention. The styles hide whatever would be in its way. */
type Focus = "play" | "scores" | "menu" | "photo" | "dialogue" | "puzzle" | "cutscene";

function widgets(host: HudHost) {
  const refusals = new Refusals();
  return {
    refusals,
    plates: plates(host),
    markers: markers(host),
    gauges: gauges(),
    announcements: announcements(),
    modeMenu: new ModeMenu(host),
    combat: new Combat(host),
    vitals: new VitalsPanel(),
    weapons: weapons(host),
    abilities: abilities(host),
    menuKeys: hints("menu-keys"),
    prompt: new Prompt(host),
    stealth: new Stealth(host),
    trial: trialPanel(host),
    variables: new Variables(),
    match: new MatchBar(),
    banner: new StageBanner(),
    scoreboard: new ScoreboardPanel(host),
    feed: new Feed(),
    chat: new Chat(host, (refusal) => refusals.tell(refusal)),
    respawn: respawnPanel(host),
    spectating: spectatingPanel(host),
    dialogue: dialogue(host),
    puzzle: new Puzzle(host),
    cutscene: cutscene(host),
    menus: menus(host),
  };
}

/** The one HUD of a connection. Every widget is built once, and then drawn from each frame. */
export class Hud {
  topDown = false;
  private readonly parts: ReturnType<typeof widgets>;
  readonly node: HTMLElement;
  private focus: Focus = "play";
  private wantsScores = false;

  constructor(private readonly host: HudHost) {
    const it = (this.parts = widgets(host));
    this.node = el(
      "div",
      "hud",
      el("div", "layer in-play", it.stealth.shade, it.plates.node, it.markers.node, it.trial.waypoint, it.combat.node),
      el("div", "top", it.match.node, it.gauges.node, it.banner.node, it.announcements.node, it.scoreboard.node),
      el("div", "right", it.trial.node, it.variables.node, it.feed.node),
      el("div", "left", it.chat.node, it.vitals.node),
      el("div", "ahead in-play", it.prompt.node, it.stealth.node),
      el("div", "bottom in-play", it.respawn.node, it.spectating.node, it.abilities.node, it.menuKeys.node),
      it.weapons.node,
      el("div", "beside in-play", it.modeMenu.node),
      it.cutscene.node,
      it.menus.photo,
      el("div", "sheets", it.menus.node, it.puzzle.node, it.refusals.node, it.dialogue.node),
    );
    this.node.hidden = true;
  }

  get wantsPointer(): boolean {
    return ["menu", "dialogue", "puzzle"].includes(this.focus);
  }

  /** Takes 0xRRGGBB for each team. */
  setTeamColours(colours: number[]): void {
    colours.forEach((it, team) => setStyle(this.node, `--team-${team}`, `#${it.toString(16).padStart(6, "0")}`));
  }

  draw(frame: HudView, plates: Plate[], dt: number): void {
    const { parts, host } = this;
    const { story, news, standing, vitals } = frame;
    this.focus = focusOf(frame, this.wantsScores);
    show(this.node, true);
    setAttribute(this.node, "data-focus", this.focus);

    parts.plates.draw(plates);
    parts.combat.draw(frame, this.topDown, dt);
    parts.vitals.draw(vitals);
    parts.weapons.draw(frame.arms);
    parts.abilities.draw(frame.arms);
    parts.prompt.draw(frame.prompt);
    parts.stealth.draw(vitals);
    parts.respawn.draw(frame);
    const menuKeys = [
      { key: host.keyOf("Action.Inventory.Open"), label: "Inventory" },
      { key: host.keyOf("Action.Journal.Open"), label: "Journal", marked: frame.unread_entries > 0 },
      { key: host.keyOf("Action.Map.Open"), label: "Map", marked: frame.unseen_regions > 0 },
    ];
    parts.menuKeys.draw(vitals ? menuKeys : []);
    parts.spectating.draw(frame);

    parts.match.draw(standing);
    parts.banner.draw(standing);
    parts.scoreboard.draw(this.focus === "scores", dt);
    parts.feed.draw(news, dt);
    parts.chat.draw(news, dt);
    for (const it of news) if (it.kind === "refusal") parts.refusals.tell(it.reasons);
    parts.refusals.draw(dt);

    const of = (...kinds: WidgetView["kind"][]) => frame.widgets.filter((it) => kinds.includes(it.kind));
    parts.markers.draw(of("marker"));
    parts.gauges.draw(of("bar", "counter", "timer"));
    parts.announcements.draw(of("banner"));
    parts.modeMenu.draw(of("menu"));
    // A mode that says which figures to show has no need of a list of them all.
    parts.variables.draw(of("bar", "counter", "column").length > 0 ? [] : frame.variables);
    parts.trial.draw(frame);
    parts.dialogue.draw(this.focus === "dialogue" ? story.dialogue : null);
    parts.puzzle.draw(this.focus === "puzzle" ? story.puzzle : null, news);
    parts.cutscene.draw(story.cutscene);
    parts.menus.draw(frame);
  }

  showScoreboard(on: boolean): void {
    this.wantsScores = on;
  }

  openChat(team: boolean): void {
    this.parts.chat.open(team);
  }

  /** Whether it was open. */
  closeChat(): boolean {
    const wasOpen = this.parts.chat.isOpen;
    this.parts.chat.close();
    return wasOpen;
  }

  /** Whether the HUD took this key press. */
  handleKey(event: KeyboardEvent): boolean {
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    const { menus, dialogue, puzzle, respawn, spectating } = this.parts;
    const listeners = { menu: menus, photo: menus, dialogue, puzzle, play: spectating.node.hidden ? respawn : spectating };
    const isTaken =
      (this.focus === "play" && this.parts.modeMenu.handleKey(event)) ||
      (this.focus !== "scores" && this.focus !== "cutscene" && listeners[this.focus].handleKey(event));
    if (isTaken) event.preventDefault();
    return isTaken;
  }
}

function focusOf({ menu, story, standing }: HudView, wantsScores: boolean): Focus {
  if (menu) return menu.page.kind === "photo" ? "photo" : "menu";
  if (story.cutscene) return "cutscene";
  if (story.dialogue) return "dialogue";
  if (story.puzzle) return "puzzle";
  return wantsScores || standing.over ? "scores" : "play";
}
