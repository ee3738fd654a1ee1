using System.Collections.Generic;

namespace Gavel
{
    /// <summary>What became of an intent. You may keep it.</summary>
    public sealed class GavelAnswer
    {
        internal static readonly GavelAnswer LostAnswer = new GavelAnswer(
            false, new[] { new GavelReason(new GavelText(Constants.LostKey, Constants.LostSentence), "", "") }, "the connection ended");

        internal GavelAnswer(bool accepted, GavelReason[] reasons, string detail) =>
            (Accepted, Reasons, Detail) = (accepted, reasons, detail);

        /// <summary>The server carried it out.</summary>
        public bool Accepted { get; }

        /// <summary>The connection was lost before the answer came. The server may have carried it out all the same.</summary>
        public bool Lost => Sentence.Key == Constants.LostKey;

        /// <summary>Why it was refused, the most important reason first.</summary>
        public IReadOnlyList<GavelReason> Reasons { get; }

        /// <summary>The first reason's sentence, or empty.</summary>
        public GavelText Sentence => Reasons.Count > 0 ? Reasons[0].Sentence : default;

        /// <summary>The refusal in a developer's words.</summary>
        public string Detail { get; }
    }

    /// <summary>One reason for a refusal, ready to be shown.</summary>
    public readonly struct GavelReason
    {
        internal GavelReason(GavelText sentence, string badge, string terms) => (Sentence, Badge, Terms) = (sentence, badge, terms);

        /// <summary>What to tell the player.</summary>
        public GavelText Sentence { get; }

        /// <summary>The author's short label, or empty.</summary>
        public string Badge { get; }

        /// <summary>Such as "Strength 6/8", or empty.</summary>
        public string Terms { get; }
    }
}
