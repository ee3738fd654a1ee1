using System;
using System.Runtime.InteropServices;

namespace Gavel.Interop
{
    /// <summary>
    /// Owns a native client. Lock it for a call and for as long as you read the call's strings: that keeps
    /// away another thread's poll, <c>Dispose</c> and the finaliser, each of which would free them.
    /// </summary>
    internal sealed unsafe class ClientHandle : SafeHandle
    {
        public ClientHandle(string url, GavelOptions options) : base(IntPtr.Zero, true)
        {
            if (Native.gavel_abi_version() != Constants.AbiVersion)
            {
                throw new InvalidOperationException("The gavel_client library is of another version than this package.");
            }
            fixed (byte* address = Utf8.Encode(url), name = Utf8.Encode(options.Name), @class = Utf8.Encode(options.Class))
            fixed (byte* room = Utf8.Encode(options.Room), token = Utf8.Encode(options.Token))
            fixed (byte* secret = Utf8.Encode(options.Secret), folder = Utf8.Encode(options.CacheFolder))
            {
                var raw = new RawOptions
                {
                    size = (uint)sizeof(RawOptions),
                    url = address,
                    name = name,
                    class_name = @class,
                    room = room,
                    token = token,
                    secret = secret,
                    cache_folder = folder,
                    spectator = options.Spectator ? 1u : 0,
                    never_resume = options.Resume ? 0 : 1u,
                    transport = (uint)options.Transport,
                };
                void* client;
                Reader.Check(Native.gavel_connect(&raw, &client));
                SetHandle((IntPtr)client);
            }
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        public void* Pointer => IsClosed ? throw new ObjectDisposedException(nameof(GavelClient)) : (void*)handle;

        protected override bool ReleaseHandle()
        {
            Native.gavel_free((void*)handle);
            return true;
        }
    }
}
