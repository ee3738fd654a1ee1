namespace Gavel
{
    /// <summary>As whom to join.</summary>
    public sealed class GavelOptions
    {
        /// <summary>The player's name. A room shows up to 32 characters of it.</summary>
        public string Name { get; set; } = "player";

        /// <summary>The class to play. By default the game chooses.</summary>
        public string? Class { get; set; }

        /// <summary>The room to join. By default it is the token's, or the one that has the player's seat, or any with a place.</summary>
        public string? Room { get; set; }

        /// <summary>A join token, for a server that needs one.</summary>
        public string? Token { get; set; }

        /// <summary>Joins to watch.</summary>
        public bool Spectator { get; set; }

        /// <summary>The <see cref="GavelClient.Secret"/> of an earlier run, to take the same seat.</summary>
        public string? Secret { get; set; }

        /// <summary>By default QUIC, or WebSocket where UDP is blocked.</summary>
        public GavelTransport Transport { get; set; }

        /// <summary>Whether to try for a minute to resume a connection that is lost.</summary>
        public bool Resume { get; set; } = true;

        /// <summary>A folder to keep levels in, so that each is downloaded once. By default none is kept.</summary>
        public string? CacheFolder { get; set; }
    }
}
