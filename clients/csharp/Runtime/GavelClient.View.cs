using Gavel.Interop;

namespace Gavel
{
    // What the latest poll showed.
    public sealed unsafe partial class GavelClient
    {
        /// <summary>How the connection stands. While it is waiting or resuming, the last frame can still be drawn.</summary>
        public GavelStatus Status => _frame.Status;

        /// <summary>Why the connection was lost, while it is resuming or closed.</summary>
        public GavelClose? Close => _frame.CloseReason.Length > 0 ? new GavelClose(_frame) : null;

        /// <summary>The transport in use, or <c>Auto</c> while there is no connection.</summary>
        public GavelTransport Transport => _frame.Transport;

        /// <summary>The 90th percentile of recent round trips in seconds, or -1.</summary>
        public float RoundTrip => _frame.RoundTrip;

        /// <summary>The room's name.</summary>
        public string Room => _frame.Room;

        /// <summary>Keep it as you would a password. As <see cref="GavelOptions.Secret"/>, it gives a later run the same seat.</summary>
        public string Secret => _frame.Secret;

        /// <summary>The id of the own player.</summary>
        public int Player => _frame.Player;

        /// <summary>The id of the own player's entity, or 0.</summary>
        public int Pawn => _frame.Pawn;

        /// <summary>The camera to draw with. There always is one.</summary>
        public GavelCamera Camera => new GavelCamera(_frame);

        /// <summary>What is in view, the own pawn included.</summary>
        public GavelList<GavelEntity> Entities => _frame.Entities;

        /// <summary>Doors, lifts and the like. A prop's index is its id.</summary>
        public GavelList<GavelProp> Props => _frame.Props;

        /// <summary>What happened since the poll before, in order.</summary>
        public GavelList<GavelEvent> Events => _frame.Events;

        /// <summary>The scoreboard, in order of id.</summary>
        public GavelList<GavelPlayer> Players => _frame.Players;

        /// <summary>Those of the room, the teams and the own player, and others' that differ from their defaults.</summary>
        public GavelList<GavelValue> Variables => _frame.Variables;

        /// <summary>The mode's markers, bars, timers, banners and menus.</summary>
        public GavelList<GavelWidget> Widgets => _frame.Widgets;

        /// <summary>The own character's bars, weapons, abilities, effects and items.</summary>
        public GavelHud Hud { get; private set; }

        /// <summary>The game, its mode and level, and where the match stands.</summary>
        public GavelMatch Match { get; private set; }

        /// <summary>What <see cref="GavelControl.Use"/> would do.</summary>
        public GavelPrompt Prompt { get; private set; }

        /// <summary>The step of the conversation that the player is in.</summary>
        public GavelDialogue Dialogue { get; private set; }

        /// <summary>The connection's delays and counters.</summary>
        public GavelStats Stats { get; private set; }

        private bool HasJoined => Status != GavelStatus.Connecting && Player != -1;

        /// <summary>The entity with this id, if it is in view.</summary>
        public GavelEntity? FindEntity(int id) => IndexOfEntity(id) is >= 0 and var index ? Entities[index] : null;

        /// <summary>The player with this id, if it is in the room.</summary>
        public GavelPlayer? FindPlayer(int id)
        {
            foreach (var player in Players)
            {
                if (player.Id == id)
                {
                    return player;
                }
            }
            return null;
        }

        /// <summary>A variable's value or its default. Null if there is none, or it is not for this player to read.</summary>
        /// <param name="name">Its name in the game's data.</param>
        /// <param name="holder">The id of the team, player or entity that it is on. It is ignored for the room's.</param>
        public GavelValue? FindVariable(string name, int holder = 0)
        {
            lock (_handle)
            {
                fixed (byte* bytes = Utf8.Encode(name, ref _name))
                {
                    var raw = new RawValue { size = (uint)sizeof(RawValue) };
                    return WasFound(Native.gavel_find_variable(_handle.Pointer, bytes, (uint)holder, &raw)) ? new GavelValue(raw, _reader) : null;
                }
            }
        }

        /// <summary>Whether an entity is in view and has a state, such as "Crouching".</summary>
        public bool HasState(int entity, string state) => Has(entity, GavelTable.States, state);

        /// <summary>Whether an entity is in view and has an effect.</summary>
        public bool HasEffect(int entity, string effect) => Has(entity, GavelTable.Effects, effect);

        /// <summary>One of the less common screens, as JSON. It makes a new string.</summary>
        public string GetPanel(GavelPanel panel)
        {
            lock (_handle)
            {
                byte* json;
                Reader.Check(Native.gavel_get_panel(_handle.Pointer, (uint)panel, &json));
                return Utf8.Decode(json);
            }
        }

        private static bool WasFound(int result)
        {
            if (result == (int)GavelError.NotFound)
            {
                return false;
            }
            Reader.Check(result);
            return true;
        }

        private bool Has(int entity, GavelTable table, string name)
        {
            lock (_handle)
            {
                int index = IndexOfEntity(entity);
                return index >= 0 && FindId(table, name) is >= 0 and var id && _reader.HasId(index, table, id);
            }
        }

        private int IndexOfEntity(int id)
        {
            int index = Entities.Count - 1;
            while (index >= 0 && Entities[index].Id != id)
            {
                index--;
            }
            return index;
        }

        private void ReadView()
        {
            Hud = _reader.ReadHud();
            Match = _reader.ReadMatch();
            Prompt = _reader.ReadPrompt();
            Dialogue = _reader.ReadDialogue();
            Stats = _reader.ReadStats();
        }
    }
}
