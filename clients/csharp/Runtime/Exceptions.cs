using System;

namespace Gavel
{
    /// <summary>A call that the library could not carry out. Its message is for a developer.</summary>
    public sealed class GavelException : Exception
    {
        internal GavelException(GavelError error, string message) : base(message) => Error = error;

        /// <summary>What kind of fault it was.</summary>
        public GavelError Error { get; }
    }

    /// <summary>The server could not be reached, or did not let the player in.</summary>
    public sealed class GavelJoinException : Exception
    {
        internal GavelJoinException(GavelClose close) : base(close.ToString()) => Close = close;

        /// <summary>The reason, and a sentence for the player.</summary>
        public GavelClose Close { get; }
    }
}
