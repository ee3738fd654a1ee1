namespace Gavel
{
    /// <summary>Where to look from, for the living, the dead and spectators alike.</summary>
    public readonly struct GavelCamera
    {
        internal GavelCamera(in GavelFrame frame)
        {
            (Mode, Position, Yaw, Pitch) = (frame.CameraMode, frame.CameraPosition, frame.CameraYaw, frame.CameraPitch);
            (Entity, Cut) = (frame.CameraEntity, frame.CameraJumped);
        }

        /// <summary>What it is showing.</summary>
        public GavelCameraMode Mode { get; }

        /// <summary>The eye.</summary>
        public GavelVec3 Position { get; }

        /// <summary>In radians. It includes recoil, so never feed it back into the aim.</summary>
        public float Yaw { get; }

        /// <summary>In radians, and with recoil too.</summary>
        public float Pitch { get; }

        /// <summary>The entity that it looks out of or follows, or 0. Hide it only in first person.</summary>
        public int Entity { get; }

        /// <summary>It has jumped here, so do not blend from the last frame.</summary>
        public bool Cut { get; }
    }
}
