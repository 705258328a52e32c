//! What a program may contain.

bitflags::bitflags! {
    /// What a program may use besides 32-bit arithmetic, composites, calls, buffers and the control flow that
    /// every shading language has. Each program takes a random part of what it is allowed.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u32 {
        /// Integers of 8, 16 and 64 bits, and floats of 16 and 64.
        const ALL_WIDTHS = 1;
        /// Signed operations on unsigned types and the reverse, and operands that differ in signedness.
        const MIXED_SIGNS = 1 << 1;
        /// What WGSL cannot say, such as `IAddCarry`, a `Select` of structs, or division by zero in dead code.
        const RARE_INSTRUCTIONS = 1 << 2;
        /// Floats that are rounded, or whose infinities, NaNs and signs of zero are kept.
        const STRICT_FLOATS = 1 << 3;
        /// Fall-through, leaving a loop from a switch or an `if` from its middle, and loops of one block.
        const RARE_EXITS = 1 << 4;
        /// Values and pointers that are used after the construct that defines them.
        const OUTLIVING_VALUES = 1 << 5;
        /// Loop counters that start anywhere, and so may wrap.
        const WRAPPING_LOOPS = 1 << 6;
        /// Two variables on one binding, and pointer parameters that are `Aliased`.
        const ALIASING = 1 << 7;
        /// One buffer bound to two bindings.
        const OVERLAPPING_BINDINGS = 1 << 8;
        const PUSH_CONSTANTS = 1 << 9;
        const SPEC_CONSTANTS = 1 << 10;
        const SHARED_MEMORY = 1 << 11;
        const ATOMICS = 1 << 12;
        const SUBGROUPS = 1 << 13;
        /// SPIR-V 1.0, where a storage buffer is `Uniform` and a `BufferBlock`.
        const BUFFER_BLOCKS = 1 << 14;
        /// Buffers that are kept in variables, as in HLSL before it is made legal. Every program takes this if it may.
        const LOOSE_HANDLES = 1 << 15;
        /// Textures, samplers and storage images.
        const IMAGES = 1 << 16;
        /// The address of a buffer that is also bound.
        const PHYSICAL_POINTERS = 1 << 17;
        /// Pointers into buffers that are chosen at run time, kept in variables and passed to functions.
        const VARIABLE_POINTERS = 1 << 18;
        /// Vulkan's memory model, with its operands and fences.
        const MEMORY_MODEL = 1 << 19;
        /// Integers of 8, 16 and 64 bits in buffers.
        const STORAGE_WIDTHS = 1 << 20;
        /// Denormals that are kept, and a mode of rounding.
        const FLOAT_CONTROLS = 1 << 21;
        /// Tests for NaN and infinity, in a module that need not ask to keep them.
        const NAN_TESTS = 1 << 22;
        /// A vertex shader, with an `Invariant` position.
        const VERTEX = 1 << 23;
        /// A fragment shader, which may discard.
        const FRAGMENT = 1 << 24;
        /// In a fragment shader, derivatives and the samples that take them.
        const DERIVATIVES = 1 << 25;
        /// In a fragment shader, demotion to a helper.
        const DEMOTE = 1 << 26;
        /// An array of descriptors, whose elements are one buffer that has another binding too.
        const DESCRIPTOR_ARRAYS = 1 << 27;
        /// Stores, anywhere in a compute shader, to shared memory that nothing reads.
        const UNREAD_STORES = 1 << 28;
    }
}

impl Features {
    /// All that is valid for Vulkan.
    pub const VULKAN: Features = Features::all().difference(Features::LOOSE_HANDLES);

    /// What naga can read and WGSL can express.
    pub const WGSL: Features = Features::SHARED_MEMORY;

    /// What [`Case::run_on`](crate::Case::run_on) can run. A `Device` runs compute shaders, enables few features and
    /// gives each binding a buffer of its own. Lavapipe miscounts a loop whose counter wraps through zero.
    pub const LAVAPIPE: Features = Features::ALL_WIDTHS
        .union(Features::MIXED_SIGNS)
        .union(Features::RARE_INSTRUCTIONS)
        .union(Features::STRICT_FLOATS)
        .union(Features::RARE_EXITS)
        .union(Features::OUTLIVING_VALUES)
        .union(Features::ALIASING)
        .union(Features::PUSH_CONSTANTS)
        .union(Features::SPEC_CONSTANTS)
        .union(Features::SHARED_MEMORY)
        .union(Features::ATOMICS)
        .union(Features::SUBGROUPS)
        .union(Features::BUFFER_BLOCKS);

    /// What a program with loose handles may have. Under the others, a pointer in a variable is legal as it is.
    pub const HLSL: Features =
        Features::all().difference(Features::PHYSICAL_POINTERS).difference(Features::VARIABLE_POINTERS);
}
