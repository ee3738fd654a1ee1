#if UNITY_2021_3_OR_NEWER
using System;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;

namespace Gavel
{
    /// <summary>Owns a client: it polls in each frame, before other scripts run, and leaves when it is disabled.</summary>
    [DefaultExecutionOrder(-100)]
    public sealed class GavelBehaviour : MonoBehaviour
    {
        private Action? _cancelJoin;

        /// <summary>Null until it has joined.</summary>
        public GavelClient? Client { get; private set; }

        /// <summary>Leaves any game that it is in, and joins. Subscribe to the client's events as soon as this ends.</summary>
        public async Task<GavelClient> JoinAsync(string url, GavelOptions? options = null)
        {
            Leave();
            var joining = new CancellationTokenSource();
            _cancelJoin = joining.Cancel;
            var client = await GavelClient.JoinAsync(url, options, joining.Token);
            if (joining.IsCancellationRequested)
            {
                client.Dispose();
                throw new OperationCanceledException(joining.Token);
            }
            return Client = client;
        }

        /// <summary>Leaves the game, or gives up joining.</summary>
        public void Leave()
        {
            _cancelJoin?.Invoke();
            var client = Client;
            (Client, _cancelJoin) = (null, null);
            client?.Dispose();
        }

        private void Update() => Client?.Poll();

        private void OnDisable() => Leave();

        private void OnApplicationFocus(bool hasFocus)
        {
            if (!hasFocus)
            {
                Client?.ReleaseControls();
            }
        }
    }
}
#endif
