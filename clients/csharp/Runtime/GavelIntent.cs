namespace Gavel
{
    /// <summary>A request to do something once.</summary>
    public struct GavelIntent
    {
        /// <summary>As the <see cref="Detail"/> of <c>Action.Ability.Use</c>: let go of an ability that is being held.</summary>
        public const int Release = (int)Constants.DetailRelease;

        /// <summary>Such as "Action.Weapon.Reload".</summary>
        public string? Action { get; set; }

        /// <summary>The action's id, as a prompt or a menu gives it. It is read only if <see cref="Action"/> is null.</summary>
        public int ActionId { get; set; }

        /// <summary>The name of an ability, a weapon, an item, a prop, a class or a team.</summary>
        public string? Subject { get; set; }

        /// <summary>The subject as a number. It is read only if <see cref="Subject"/> is null.</summary>
        public int SubjectId { get; set; }

        /// <summary>An entity. With 0, an ability that is named and needs a target takes the one nearest the crosshair.</summary>
        public int Target { get; set; }

        /// <summary>A second number, for the few actions that need one.</summary>
        public int Detail { get; set; }
    }
}
