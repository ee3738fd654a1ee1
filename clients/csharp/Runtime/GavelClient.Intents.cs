using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Gavel.Interop;

namespace Gavel
{
    // Intents, their answers, and messages.
    public sealed unsafe partial class GavelClient
    {
        private readonly Dictionary<uint, TaskCompletionSource<GavelAnswer>> _awaited = new Dictionary<uint, TaskCompletionSource<GavelAnswer>>();
        private readonly Queue<(TaskCompletionSource<GavelAnswer>, GavelAnswer)> _answered = new Queue<(TaskCompletionSource<GavelAnswer>, GavelAnswer)>();

        private bool IsOver => _handle.IsClosed || Status == GavelStatus.Closed;

        /// <summary>Asks for an action, such as "Action.Match.ChooseClass" with the subject "ranger".</summary>
        /// <returns>The answer, which always comes: in a later <see cref="Poll"/>, or in <see cref="Dispose"/>. So keep polling while you wait.</returns>
        public Task<GavelAnswer> ActAsync(string action, string? subject = null) =>
            ActAsync(new GavelIntent { Action = action ?? throw new ArgumentNullException(nameof(action)), Subject = subject });

        /// <summary>Takes a choice of one of the mode's menus.</summary>
        public Task<GavelAnswer> ActAsync(in GavelMenuChoice choice) =>
            ActAsync(new GavelIntent { ActionId = choice.Action, SubjectId = choice.Subject, Detail = choice.Detail });

        /// <summary>Gives one of the <see cref="Dialogue"/>'s replies.</summary>
        public Task<GavelAnswer> ActAsync(in GavelChoice reply) =>
            ActAsync(new GavelIntent { Action = "Action.Dialogue.Reply", SubjectId = Dialogue.Step, Detail = reply.Id });

        /// <summary>Asks for an action with a target, a detail or ids.</summary>
        public Task<GavelAnswer> ActAsync(GavelIntent intent)
        {
            lock (_handle)
            {
                if (IsOver)
                {
                    return Task.FromResult(GavelAnswer.LostAnswer);
                }
                fixed (byte* action = Utf8.Encode(intent.Action), subject = Utf8.Encode(intent.Subject))
                {
                    var raw = new RawIntent
                    {
                        size = (uint)sizeof(RawIntent),
                        action_name = action,
                        action = (uint)intent.ActionId,
                        subject_name = subject,
                        subject = (uint)intent.SubjectId,
                        target = (uint)intent.Target,
                        detail = (uint)intent.Detail,
                    };
                    uint number;
                    Reader.Check(Native.gavel_act(_handle.Pointer, &raw, &number));
                    return Await(number);
                }
            }
        }

        /// <summary>Guesses at the open puzzle, with indices into its symbols.</summary>
        /// <exception cref="GavelException">No puzzle is open, the guess is malformed, or too many intents are waiting.</exception>
        public Task<GavelAnswer> GuessAsync(params int[] places)
        {
            uint number = 0, count = (uint)(places ?? throw new ArgumentNullException(nameof(places))).Length;
            lock (_handle)
            {
                fixed (int* first = places)
                {
                    int result = IsOver ? (int)GavelError.NotPlaying : Native.gavel_guess(_handle.Pointer, (uint*)first, count, &number);
                    if (result == (int)GavelError.NotPlaying)
                    {
                        return Task.FromResult(GavelAnswer.LostAnswer);
                    }
                    Reader.Check(result);
                    return Await(number);
                }
            }
        }

        /// <summary>Says something to everyone, or to the team. It comes back in <see cref="MessageReceived"/> or <see cref="Refused"/>.</summary>
        /// <returns>False if it was not sent, because there is no connection or the game does not allow it.</returns>
        public bool Chat(string text, bool teamOnly = false)
        {
            lock (_handle)
            {
                fixed (byte* words = Utf8.Encode(text))
                {
                    return WasSent(Native.gavel_chat(_handle.Pointer, words, teamOnly ? 1u : 0));
                }
            }
        }

        /// <summary>Sends one of the game's own messages, as <see cref="Chat"/> sends chat.</summary>
        public bool Send(string action, byte[] body)
        {
            uint length = (uint)(body ?? throw new ArgumentNullException(nameof(body))).Length;
            lock (_handle)
            {
                fixed (byte* name = Utf8.Encode(action, ref _name), bytes = body)
                {
                    return WasSent(Native.gavel_send_message(_handle.Pointer, name, bytes, length));
                }
            }
        }

        private static bool WasSent(int result)
        {
            if ((GavelError)result is GavelError.NotPlaying or GavelError.Refused)
            {
                return false;
            }
            Reader.Check(result);
            return true;
        }

        private Task<GavelAnswer> Await(uint number)
        {
            // Its continuations may run at once, so that a game with no synchronisation context stays on one thread.
            var source = new TaskCompletionSource<GavelAnswer>();
            _awaited.Add(number, source);
            return source.Task;
        }

        private void TakeAnswers()
        {
            for (int i = 0; i < _frame.AnswerCount; i++)
            {
                var answer = _reader.ReadAnswer(i);
                if (_awaited.TryGetValue(answer.intent, out var source))
                {
                    _awaited.Remove(answer.intent);
                    _answered.Enqueue((source, _reader.Copy(answer)));
                }
            }
            if (IsOver)
            {
                LoseAwaited();
            }
        }

        private void LoseAwaited()
        {
            foreach (var awaited in _awaited)
            {
                _answered.Enqueue((awaited.Value, GavelAnswer.LostAnswer));
            }
            _awaited.Clear();
        }

        // Outside the lock, since it runs the game's code.
        private void CompleteAnswers()
        {
            while (NextAnswered() is var (source, answer))
            {
                source.SetResult(answer);
            }
        }

        private (TaskCompletionSource<GavelAnswer>, GavelAnswer)? NextAnswered()
        {
            lock (_handle)
            {
                return _answered.Count > 0 ? _answered.Dequeue() : null;
            }
        }
    }
}
