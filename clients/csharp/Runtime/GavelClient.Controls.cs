using System;
using Gavel.Interop;

namespace Gavel
{
    // The stick, the aim and the named controls.
    public sealed unsafe partial class GavelClient
    {
        // Short of straight up, where a camera has no way round.
        private const float MaxPitch = (float)(Math.PI / 2) - 0.01f;

        private RawInput _input;
        private byte[] _name = new byte[256];

        /// <summary>The aim, in radians and without recoil. 0 faces -Z, and it grows to the left. A spawn or a teleport sets it.</summary>
        public float Yaw => _input.yaw;

        /// <summary>The aim above the horizon, in radians and without recoil.</summary>
        public float Pitch => _input.pitch;

        /// <summary>The stick and the walking controls go along the world's axes, with forward as -Z, whichever way the pawn faces.</summary>
        public bool TopDown
        {
            get => _input.top_down != 0;
            set => _input.top_down = value ? 1u : 0;
        }

        /// <summary>Holds the stick until you next set it. Each axis goes from -1 to 1, and it adds to the walking controls.</summary>
        public void Steer(float forward, float right) => (_input.forward, _input.right) = (Clamp(forward, 1), Clamp(right, 1));

        /// <summary>Turns the aim to the left and up, as a mouse does.</summary>
        public void Turn(float yaw, float pitch) => Aim(Yaw + yaw, Pitch + pitch);

        /// <summary>Sets the aim. Angles that are not finite are ignored.</summary>
        public void Aim(float yaw, float pitch)
        {
            if (!float.IsNaN(yaw + pitch) && !float.IsInfinity(yaw + pitch))
            {
                (_input.yaw, _input.pitch) = (yaw % (float)(2 * Math.PI), Clamp(pitch, MaxPitch));
            }
        }

        /// <summary>Aims from the pawn's eye at a point.</summary>
        public void AimAt(GavelVec3 point)
        {
            double x = point.X - _frame.Eye.X, y = point.Y - _frame.Eye.Y, z = point.Z - _frame.Eye.Z;
            Aim((float)Math.Atan2(-x, -z), (float)Math.Atan2(y, Math.Sqrt((x * x) + (z * z))));
        }

        /// <summary>Puts a control down, or lets it up. Saying the same again does nothing, and a tap between two polls counts.</summary>
        public void SetControl(GavelControl control, bool isDown) => SetControl(Constants.Controls[(int)control], isDown);

        /// <summary>The same by name, such as "ability_1", for bindings that are kept in a file.</summary>
        /// <exception cref="GavelException">There is no such control.</exception>
        public void SetControl(string control, bool isDown)
        {
            lock (_handle)
            {
                fixed (byte* name = Utf8.Encode(control, ref _name))
                {
                    Reader.Check(Native.gavel_set_control(_handle.Pointer, name, isDown ? 1u : 0, null));
                }
            }
        }

        /// <summary>Lets go of the stick and every control, for a window that loses the focus. Nothing is thrown, and a held ability is cancelled.</summary>
        public void ReleaseControls()
        {
            Steer(0, 0);
            lock (_handle)
            {
                Reader.Check(Native.gavel_release_controls(_handle.Pointer));
            }
        }

        private static float Clamp(float value, float limit) => float.IsNaN(value) ? 0 : Math.Max(-limit, Math.Min(limit, value));
    }
}
