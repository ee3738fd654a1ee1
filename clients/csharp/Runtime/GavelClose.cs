namespace Gavel
{
    /// <summary>Why a connection ended, or was never made.</summary>
    public readonly struct GavelClose
    {
        private readonly string _message;

        internal GavelClose(in GavelFrame frame) =>
            (Reason, Sentence, Detail, _message) = (frame.CloseReason, frame.CloseSentence, frame.CloseDetail, frame.CloseMessage);

        /// <summary>Such as "room_full" or "no_answer".</summary>
        public string Reason { get; }

        /// <summary>What to tell the player.</summary>
        public GavelText Sentence { get; }

        /// <summary>For a developer, or what an admin gave as the reason. It may be empty.</summary>
        public string Detail { get; }

        /// <summary>The sentence, with the detail in brackets.</summary>
        public override string ToString() => _message;
    }
}
