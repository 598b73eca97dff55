// Written by tests/web/message_types.py, from the protocol's structs.
export interface Abort { kind: "abort" }
export interface Accepted { seq: number }
export interface Act { type: "act"; room: string; action: Abort | AddAnimal | Admit | Claim | Draw | Finish | Fire | Move | Pause | PlaceCats | PlanRoute | PlayOut | Remove | RemoveAnimal | Resign | SetEntry | SitOut | Special | Start | Turn; ply?: null | number }
export interface AddAnimal { kind: "add_animal"; name: string; row: number; col: number; moves: string }
export interface Admit { kind: "admit"; name: string }
export interface Advice { ply: number; action: Fire | Move | Special | Turn; why: string }
export interface AnimalAdded { kind: "animal_added"; name: string; seat: null | number }
export interface AnimalRemoved { kind: "animal_removed"; name: string; seat: number }
export interface AnimalState { name: string; row: number; col: number; fate: "drowned" | "eaten" | "escaped" | "starved" | null; seat: null | number; walked: string; player: null | string }
export interface ApplicantsChanged { kind: "applicants_changed" }
export interface AskDeviceCode { type: "device_code"; nonce: string; proof: string; page?: null | string; room?: null | string; name?: string }
export interface AskEntries { type: "entries"; room: string; after?: number }
export interface AskInvite { type: "invite"; room: string; page: string; key?: null | string; internet?: boolean }
export interface AskOutput { type: "output"; room: string; after?: number }
export interface AskPageKey { type: "page_key"; ticket: string }
export interface AskProgress { type: "progress" }
export interface AskRematch { type: "rematch"; room: string; breed?: null | string }
export interface AskScorecard { type: "scorecard"; room: string; name: string }
export interface AskWorkshop { type: "workshop"; key?: null | string }
export interface Away { seat: number; ms_left: null | number; clock_held: boolean; claim_ms: null | number }
export interface BoardScored { kind: "board_scored"; board: number }
export interface BreedInfo { name: string; family: string; description: string; hp: number; damage: number; range: number; stride: number; special: null | string; specials: number }
export interface Burned { kind: "burned"; seat: number; struck: [number, number]; squares: Array<[number, number]>; path: Array<[number, number]>; joined: boolean }
export interface CatFound { kind: "cat_found"; at: [number, number] }
export interface Challenge { type: "challenge"; token_id: string; nonce: string }
export interface Chat { lines: Array<ChatLine> }
export interface ChatLine { line: string; at: number; player: string; name: string; seat: null | number; text: string }
export interface Check { type: "check"; room: string; action: Abort | AddAnimal | Admit | Claim | Draw | Finish | Fire | Move | Pause | PlaceCats | PlanRoute | PlayOut | Remove | RemoveAnimal | Resign | SetEntry | SitOut | Special | Start | Turn; ply?: null | number }
export interface CheckBreed { type: "check_breed"; rules?: string; key?: null | string }
export interface Checked { fault: Fault | null; breed: BreedInfo | null; trial: null | number; most_trial: null | number }
export interface ChickenState { name: string; breed: string; row: number; col: number; facing: "down" | "left" | "right" | "up"; hp: number; max_hp: number; aim: Array<[number, number]>; specials_left: number; special: null | string; status: Array<string>; bot: boolean; idle_warning: boolean; fuse: Array<[number, number]>; on_target: boolean; hits_taken: number; conditions: Record<string, number>; traits: Traits | null }
export interface Claim { kind: "claim" }
export interface Create { type: "create"; game: string; options?: Record<string, any> | null; breed?: null | string; key?: null | string }
export interface Daily { number: number; day: string; turns: number; tries: number; solved: boolean; streak: number; share: null | string }
export interface Draft { text: string; revision: number }
export interface Draw { kind: "draw" }
export interface DuelState { game: "duel"; phase: "over" | "playing" | "waiting"; ply: number; turn: number; chickens: Array<ChickenState | null>; legal: Array<Fire | Move | Special | Turn>; clocks: Array<number> | null; result: Result | null; size: number; eggs: Array<[number, number]>; rules: string; shot: string; computer: null | number; level: null | string; quiet_turns_left: null | number; rated: boolean; score: [number, number] | null; draw_offer: null | number; numbers: null | string; certain_winner: null | number; playing_out: Array<number>; tournament: null | string; days: null | number; due: null | number; rung: null | number; counts: boolean; hinted: boolean; puzzle: Puzzle | null; offers: [Array<string>, Array<string>, Array<string>] }
export interface Ended { kind: "ended"; winner: null | number; reason: string }
export interface Enter { type: "enter"; room: string; breed?: null | string; by_hand?: boolean; key?: null | string }
export interface EnterFor { type: "enter_for"; room: string; name: string; bot: string; own_breed?: null | string; breed?: null | string; key?: null | string }
export interface Entered { kind: "entered"; seat: number }
export interface Entrant { name: string; place: number; points: number; bot: boolean; breed: string; buchholz_cut: number; buchholz: number; sonneborn_berger: number; sits_out: boolean; entered: boolean }
export interface EntryChanged { kind: "entry_changed"; entry: "approve" | "closed" | "open" }
export interface Export { type: "export"; table: "games" | "leaderboard" | "scores" | "standings"; format?: "csv" | "json" | "xlsx"; room?: null | string; rules?: string; after?: number }
export interface ExportPage { text: string; next: null | number }
export interface Fault { text: string; file: null | string; line: null | number; traceback: string }
export interface Finish { kind: "finish"; at_once: boolean }
export interface Fire { kind: "fire" }
export interface Fired { kind: "fired"; seat: number; squares: Array<[number, number]>; hit: boolean; splash: [number, number] | null }
export interface FollowLobby { type: "lobby"; on?: boolean }
export interface Games { type: "games" }
export interface GotReady { kind: "ready"; seat: number }
export interface Healed { kind: "healed"; seat: number; amount: number; hp: number }
export interface Hello { type: "hello"; protocol: number; name: string; token?: null | string; bot?: boolean; sealed?: null | string; code?: null | string }
export interface Hint { type: "hint"; room: string }
export interface Hinted { kind: "hinted" }
export interface History { type: "history"; room: string; after?: number }
export interface HistoryPage { updates: Array<Record<string, any>>; more: boolean }
export interface Hit { kind: "hit"; seat: number; damage: number; absorbed: number; hp: number }
export interface HostChanged { kind: "host_changed"; seat: number }
export interface Idled { kind: "idled"; seat: number; damage: number; hp: number }
export interface Info { type: "info" }
export interface Invitation { links: Array<string>; qr: Array<string>; notes: Array<string> }
export interface IslandState { game: "island"; phase: "over" | "playing" | "waiting"; members: Array<null | string>; host: number; entry: "approve" | "closed" | "open"; applicants: number; offers: [Array<string>, Array<string>, Array<string>]; unremovable: Array<number>; called_off: null | string; size: number; cats: Array<[number, number]>; bridge: [number, number]; step: number; animals: Array<AnimalState>; steps: number; gone: Array<string>; round: null | number; ms_left: null | number; starts: Array<[number, number]>; wave: null | number; pays: Array<number>; penalty: number; grass: Array<[number, number]>; shivers: Array<[number, number]>; leaders: Array<Leader> }
export interface Join { type: "join"; room: string; breed?: null | string }
export interface Joined { kind: "joined"; seat: number; name: string }
export interface Leader { name: string; points: number; stake: null | number }
export interface Leaderboard { type: "leaderboard"; rules?: string; after?: number; most?: number }
export interface LeaderboardPage { ratings: Array<Rating>; next: null | number }
export interface Leave { type: "leave"; room: string }
export interface Left { kind: "left"; seat: number; name: string }
export interface ListRooms { type: "list"; after?: null | string }
export interface LoadBreed { type: "load_breed"; path: string; secret: string }
export interface LoadedBreed { breed: null | string; traceback: Array<string> }
export interface Mark { seq: number; ply: number; seat: number; played: Fire | Move | Special | Turn; better: Fire | Move | Special | Turn; why: string; hp_lost: number; lost_game: boolean }
export interface MetFate { kind: "fate"; name: string; fate: "drowned" | "eaten" | "escaped" | "starved" }
export interface MissedWin { seq: number; ply: number; seat: number; turns: number }
export interface Move { kind: "move" }
export interface Moved { kind: "moved"; seat: number; start: [number, number]; end: [number, number] }
export interface Mute { type: "mute"; player: string; on?: boolean }
export interface Muted { player: string; name: string }
export interface OfferedDraw { kind: "draw_offered"; seat: number }
export interface OpenWorkshop { type: "open_workshop"; room: string; key: string }
export interface Output { ply: number; seat: number; text: string; fault: Fault | null }
export interface OutputPage { outputs: Array<Output>; next: null | number }
export interface OwnGame { room: string; game: string; phase: "over" | "playing" | "waiting"; my_turn: boolean; about: string; due: null | number; clock_ms: null | number; away: boolean; resting: boolean }
export interface OwnGames { games: Array<OwnGame> }
export interface PageKey { key: string }
export interface Pairing { room: null | string; players: [string, null | string]; result: Result | null; points: [number, number] | null }
export interface PartyState { game: "party"; phase: "over" | "playing" | "waiting"; members: Array<null | string>; host: number; entry: "approve" | "closed" | "open"; applicants: number; offers: [Array<string>, Array<string>, Array<string>]; unremovable: Array<number>; called_off: null | string; size: number; cats: Array<[number, number]>; bridge: [number, number]; step: number; animals: Array<AnimalState>; steps: number; gone: Array<string>; round: null | number; ms_left: null | number; starts: Array<[number, number]>; wave: null | number; pays: Array<number>; penalty: number; grass: Array<[number, number]>; shivers: Array<[number, number]>; leaders: Array<Leader>; stage: "planning" | "scores" | "walking" | null; rounds: null | number; keeper: null | number; escape_points: number; meal_points: number; scores: Array<Score>; safe: Array<[number, number]>; host_plays: boolean; paused: boolean; keepers: Array<number> }
export interface PastGame { room: string; game: string; at: number; verdict: "drew" | "lost" | "played" | "won"; about: string; rating_change: null | number }
export interface Pause { kind: "pause"; on: boolean }
export interface Paused { kind: "paused"; on: boolean }
export interface Peek { type: "peek"; room: string }
export interface Ping { type: "ping" }
export interface PlaceCats { kind: "place_cats"; round: number; cats: [[number, number], [number, number]] }
export interface PlanRoute { kind: "plan_route"; round: number; moves: string }
export interface PlayOut { kind: "play_out" }
export interface PlayingOut { kind: "playing_out"; seat: number }
export interface Presence { away: Array<Away>; watchers: number; away_seconds: null | number }
export interface Preview { type: "preview"; room?: null | string }
export interface Previewed { info: ServerInfo; standing: Standing | null; state: DuelState | IslandState | PartyState | TournamentState | null }
export interface Progress { rivals: Array<Rung>; next_rung: number; puzzles: number; solved: number; next_puzzle: number; daily: Daily }
export interface Proof { nonce: string; proof: string }
export interface Pushed { kind: "pushed"; seat: number; start: [number, number]; end: [number, number] }
export interface PutProgram { type: "put_program"; text: string; parts?: number; key?: null | string }
export interface Puzzle { number: null | number; turns: number; turns_left: number; today: boolean }
export interface Queue { type: "queue"; rules?: string; breed?: null | string }
export interface Queued { room: null | string }
export interface Ran { room: null | string; fault: Fault | null }
export interface Rating { rules: string; rank: number; name: string; bot: boolean; rating: number; provisional: boolean; wins: number; losses: number; draws: number }
export interface ReadChat { type: "chat"; room: string }
export interface RecordRequest { type: "record"; after?: null | number }
export interface RecordPage { ratings: Array<Rating>; games: Array<PastGame>; next: null | number; muted: Array<Muted> }
export interface Refuted { kind: "refuted"; hp: null | number; damage: number }
export interface Rematch { next: string; offered_by: null | number; started: boolean }
export interface Remove { kind: "remove"; name: string }
export interface RemoveAnimal { kind: "remove_animal"; name: string }
export interface Removed { kind: "removed"; name: string }
export interface Renamed { kind: "renamed"; name: string }
export interface Resign { kind: "resign"; crashed?: boolean }
export interface Result { winner: null | number; reason: string }
export interface Retry { type: "retry"; room: string; ply: number; key?: null | string }
export interface Review { type: "review"; room: string; ply?: number }
export interface ReviewPage { marks: Array<Mark>; next: null | number; turns: number; summary: null | string; missed_wins: Array<MissedWin> }
export interface RoomPage { rooms: Array<RoomSummary>; next: null | string }
export interface RoomSummary { room: string; game: string; phase: "over" | "playing" | "waiting"; players: Array<string>; watchers: number; seated: number; about: string; shut: boolean }
export interface RoundBegan { kind: "round_began"; round: number; keeper: number }
export interface RoundOpened { kind: "round_opened"; round: number }
export interface RoundOverran { kind: "round_overran" }
export interface RoundPaired { kind: "round_paired" }
export interface RoundScore { round: number; rival: null | string; room: null | string; reason: null | string; points: null | number; buchholz: null | number; cut: boolean; adds: Array<null | number> }
export interface RoundScored { kind: "round_scored"; round: number }
export interface RuleSetInfo { name: string; description: string; breeds: Array<BreedInfo> }
export interface Run { type: "run"; level?: "easy" | "hard" | "normal" | null; by_hand?: boolean; tournament?: null | string; rival?: null | string; key?: null | string; rules?: string }
export interface Rung { rung: number; name: string; breed: string; line: string; beaten: boolean; star: boolean }
export interface SatOut { kind: "sat_out"; seat: number; on: boolean }
export interface SaveDraft { type: "save_draft"; kind: "bot" | "breed"; revision: number; text: string; parts?: number; key?: null | string }
export interface SavedDraft { revision: number }
export interface Say { type: "say"; room: string; text: string; key?: null | string }
export interface Score { seat: number; place: number; points: number; gained: number; escape_moves: number; computer: boolean; ready: boolean; idle: boolean }
export interface Scorecard { name: string; rounds: Array<RoundScore>; tie_breaks: Array<"buchholz" | "buchholz_cut" | "sonneborn_berger">; sums: Array<number> }
export interface Sealed { nonce: string; sealed: string }
export interface ServerInfo { breeds: Array<BreedInfo>; rules: Array<RuleSetInfo>; limits: Record<string, number | number>; choices: Record<string, Record<string, Array<any>>>; workshop: boolean }
export interface SetEntry { kind: "set_entry"; entry: "approve" | "closed" | "open" }
export interface Share { type: "share"; room: string; secret: string; port?: null | number; host?: null | string; tunnel?: null | string; public_url?: null | string }
export interface Shared { port: number; pages: Array<string>; notes: Array<string> }
export interface Shivered { kind: "shivered"; name: string; at: [number, number] }
export interface Shortened { kind: "shortened" }
export interface SitOut { kind: "sit_out"; on: boolean }
export interface Snapshot { room: string; seat: null | number; seq: number; state: DuelState | IslandState | PartyState | TournamentState; presence: Presence; mine: Record<string, any> | null; rematch: Rematch | null }
export interface Special { kind: "special" }
export interface Standing { room: string; game: string; phase: "over" | "playing" | "waiting"; seat: null | number; present: boolean; free_seat: boolean; mine: Record<string, any> | null; why_no_seat: null | string; hosts: boolean }
export interface Start { kind: "start" }
export interface Started { kind: "started"; countdown_ms: number }
export interface Stepped { kind: "stepped"; name: string; move: string }
export interface StoredProgram { version: string }
export interface TimeControl { initial: number; increment: number }
export interface TournamentState { game: "tournament"; phase: "over" | "playing" | "waiting"; members: Array<null | string>; host: number; entry: "approve" | "closed" | "open"; applicants: number; offers: [Array<string>, Array<string>, Array<string>]; unremovable: Array<number>; called_off: null | string; round: number; rounds: number; pairings: Array<Pairing>; standings: Array<Entrant>; tie_breaks: Array<"buchholz" | "buchholz_cut" | "sonneborn_berger">; format: string; rules: string; clock: TimeControl | null; bots: boolean; stage: "break" | "duels" | "pairing" | "too_few" | null; ms_left: null | number; paused: boolean; takes_entrants: boolean; host_plays: boolean; any_breed: boolean }
export interface Traits { parent: string; numbers: Record<string, boolean | null | number | string>; hooks: Array<string> }
export interface Turn { kind: "turn"; direction: "down" | "left" | "right" | "up" }
export interface Turned { kind: "turned"; seat: number; direction: "down" | "left" | "right" | "up" }
export interface Unqueue { type: "unqueue" }
export interface Unwatch { type: "unwatch"; room: string }
export interface Upload { type: "upload"; text: string; part: number; key?: null | string }
export interface UsedSpecial { kind: "special"; seat: number; name: string }
export interface WalkBegan { kind: "walk_began"; stand_ins: Array<number> }
export interface WalledOff { kind: "walled_off"; winner: number }
export interface Watch { type: "watch"; room: string; hidden?: boolean }
export interface WaveBegan { kind: "wave_began"; wave: number }
export interface Welcome { player: string; name: string; token: string; only_room: null | string; date: number }
export interface Workshop { bot: Draft; breed: Draft; ready: boolean; starters: Record<string, string>; most_bytes: number }
export type Request = Hello | Challenge | AskDeviceCode | Info | Ping | Preview | Create | Join | Watch | Unwatch | Games | Peek | Act | Leave | ListRooms | History | Hint | Review | Retry | AskProgress | AskScorecard | Export | Share | AskInvite | AskPageKey | LoadBreed | FollowLobby | Queue | Unqueue | AskRematch | Say | ReadChat | Mute | Leaderboard | RecordRequest | AskWorkshop | Upload | SaveDraft | CheckBreed | Run | AskOutput | Enter | PutProgram | EnterFor | AskEntries | OpenWorkshop | Check;
export type Action = Move | Fire | Turn | Special | Resign | Draw | Claim | PlayOut | Abort | Start | Remove | SetEntry | Admit | Pause | Finish | AddAnimal | RemoveAnimal | PlaceCats | PlanRoute | SitOut;
export type State = DuelState | IslandState | PartyState | TournamentState;
export type GameEvent = Joined | Left | Started | Ended | Renamed | HostChanged | EntryChanged | ApplicantsChanged | Paused | Shortened | Moved | Turned | Fired | Burned | Hit | Pushed | UsedSpecial | Healed | Idled | OfferedDraw | Hinted | Refuted | PlayingOut | WalledOff | AnimalAdded | AnimalRemoved | Stepped | MetFate | WaveBegan | Shivered | CatFound | Removed | RoundBegan | GotReady | WalkBegan | RoundScored | RoundPaired | RoundOpened | RoundOverran | BoardScored | Entered | SatOut;
export interface Replies { hello: Welcome; challenge: Proof; ping: unknown; preview: Previewed; device_code: Sealed; info: ServerInfo; share: Shared; page_key: PageKey; invite: Invitation; create: Snapshot; join: Snapshot; watch: Snapshot; unwatch: unknown; games: OwnGames; peek: Standing; act: Accepted; check: unknown; leave: unknown; history: HistoryPage; export: ExportPage; list: RoomPage; lobby: RoomPage; unqueue: unknown; say: unknown; chat: Chat; mute: unknown; record: RecordPage; rematch: Snapshot; hint: Advice; review: ReviewPage; retry: Snapshot; progress: Progress; queue: Queued; leaderboard: LeaderboardPage; load_breed: LoadedBreed; scorecard: Scorecard; workshop: Workshop; upload: unknown; save_draft: SavedDraft; check_breed: Checked; run: Ran; output: OutputPage; enter: Checked; put_program: StoredProgram; enter_for: Checked; entries: ExportPage; open_workshop: unknown }
