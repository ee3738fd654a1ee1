using System;
using System.Runtime.ExceptionServices;
using System.Threading;
using System.Threading.Tasks;
using Gavel.Interop;

namespace Gavel
{
    /// <summary>
    /// One player's connection to a Gavel server. Set the controls, call <see cref="Poll"/> once a frame, and
    /// draw what the properties then show. Use it from one thread at a time.
    /// </summary>
    public sealed partial class GavelClient : IDisposable
    {
        private const int JoinPollMilliseconds = 10;

        private readonly ClientHandle _handle;
        private readonly Reader _reader;
        private GavelFrame _frame;
        private GavelList<int> _left;
        private GavelStatus _announced = GavelStatus.Connecting;
        // Joining reads the first frame before the game can have subscribed to its events.
        private bool _isFirstPoll = true;
        private bool _isRaising;
        private Exception? _thrown;

        private GavelClient(string url, GavelOptions options)
        {
            _handle = new ClientHandle(url, options);
            _reader = new Reader(_handle);
        }

        /// <summary><see cref="Status"/> has changed.</summary>
        public event Action<GavelStatus>? StatusChanged;

        /// <summary>A join, a resume or a reload: read the level and the definitions again. Every entity has left, and then enters.</summary>
        public event Action? NewGame;

        /// <summary>The entity with this id is no longer in view.</summary>
        public event Action<int>? Left;

        /// <summary>An entity has come into view.</summary>
        public event Action<GavelEntity>? Entered;

        /// <summary>Something to play or announce, of any kind.</summary>
        public event Action<GavelEvent>? Happened;

        /// <summary>The server refused a control, an intent or a message. Its <c>Text</c> is the first of its <c>Blockers</c>' sentences.</summary>
        public event Action<GavelEvent>? Refused;

        /// <summary>Chat, or one of the game's own messages: <c>Player</c> said <c>Text</c> by the action <c>Cause</c>.</summary>
        public event Action<GavelEvent>? MessageReceived;

        /// <summary>The connection has ended for good. <see cref="Dispose"/> does not raise it.</summary>
        public event Action<GavelClose>? Closed;

        /// <summary>Joins the server at an HTTP address such as "http://localhost:7780", and ends once there is a frame to draw.</summary>
        /// <exception cref="GavelJoinException">The server could not be reached, or did not let the player in.</exception>
        /// <exception cref="GavelException">An option is malformed.</exception>
        /// <exception cref="OperationCanceledException">It was cancelled.</exception>
        public static async Task<GavelClient> JoinAsync(string url, GavelOptions? options = null, CancellationToken cancellation = default)
        {
            cancellation.ThrowIfCancellationRequested();
            var client = new GavelClient(url ?? throw new ArgumentNullException(nameof(url)), options ?? new GavelOptions());
            try
            {
                while (!client.HasJoined && client.Status != GavelStatus.Closed)
                {
                    await Task.Delay(JoinPollMilliseconds, cancellation).ConfigureAwait(false);
                    client.TakeFrame();
                }
                return client.HasJoined ? client : throw new GavelJoinException(new GavelClose(client._frame));
            }
            catch
            {
                // Off this thread, which may be the one that cancelled: leaving can take a second.
                await Task.Run(client.Dispose, CancellationToken.None).ConfigureAwait(false);
                throw;
            }
        }

        /// <summary>Sends the controls and takes a new frame. Then it raises the events and completes the answers, all on this thread.
        /// If a handler throws, the other events are raised all the same, and the first exception is thrown at the end.</summary>
        public void Poll()
        {
            if (_handle.IsClosed)
            {
                throw new ObjectDisposedException(nameof(GavelClient));
            }
            if (_isRaising)
            {
                throw new InvalidOperationException("Poll cannot be called from one of its own events.");
            }
            if (!_isFirstPoll)
            {
                TakeFrame();
            }
            (_isFirstPoll, _isRaising) = (false, true);
            try
            {
                RaiseEvents();
            }
            finally
            {
                _isRaising = false;
                CompleteAnswers();
            }
            if (_thrown is { } thrown)
            {
                _thrown = null;
                ExceptionDispatchInfo.Capture(thrown).Throw();
            }
        }

        /// <summary>Leaves the game, within about a second. Intents that have no answer yet are answered as lost.</summary>
        public void Dispose()
        {
            lock (_handle)
            {
                _handle.Dispose();
                LoseAwaited();
            }
            CompleteAnswers();
        }

        private void TakeFrame()
        {
            lock (_handle)
            {
                _frame = _reader.Poll(_input);
                _left = _reader.ReadLeft(_frame.LeftCount);
                if (_frame.CameraCut)
                {
                    Aim(_frame.Yaw, _frame.Pitch);
                }
                if (_frame.NewGame)
                {
                    _tables.Clear();
                }
                if (HasJoined)
                {
                    ReadView();
                }
                TakeAnswers();
            }
        }

        private void RaiseEvents()
        {
            bool hasChanged = Status != _announced;
            _announced = Status;
            if (hasChanged)
            {
                Raise(StatusChanged, Status);
            }
            foreach (int id in _left)
            {
                Raise(Left, id);
            }
            if (_frame.NewGame)
            {
                Raise(static it => it?.Invoke(), NewGame);
            }
            for (int i = 0; i < Entities.Count; i++)
            {
                if (Entities[i].Entered)
                {
                    Raise(Entered, Entities[i]);
                }
            }
            foreach (var happened in Events)
            {
                Raise(Happened, happened);
                Raise(happened.Kind switch { GavelEventKind.Refused => Refused, GavelEventKind.Message => MessageReceived, _ => null }, happened);
            }
            if (hasChanged && Status == GavelStatus.Closed)
            {
                Raise(Closed, new GavelClose(_frame));
            }
        }

        private void Raise<T>(Action<T>? handlers, T value)
        {
            try
            {
                handlers?.Invoke(value);
            }
            catch (Exception thrown) when (thrown is not OutOfMemoryException)
            {
                _thrown ??= thrown;
            }
        }
    }
}
