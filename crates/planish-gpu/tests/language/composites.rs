use planish_gpu::prelude::*;

use crate::{agrees, devices_for, pairs, upto};

#[derive(Clone, Copy, Debug, PartialEq, Data)]
struct Particle {
    is_alive: bool,
    position: Vec3<f32>,
    mass: f32,
    history: [Step<i32>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Data)]
struct Step<T>(u32, T);

fn particle(n: u32) -> Particle {
    let position = Vector([n as f32, 1.0, -2.0]);
    Particle { is_alive: n.is_multiple_of(2), position, mass: 0.5, history: [Step(n, -1), Step(7, n as i32)] }
}

#[test]
fn layouts_are_those_of_wgsl() {
    assert_eq!([0, 1, 2, 3].map(|member| Particle::LAYOUT.offset(member)), [0, 16, 28, 32]);
    assert_eq!(Particle::LAYOUT.stride(), 48);
    assert_eq!(
        [Vec3::<f32>::LAYOUT.stride(), Vec3::<f16>::LAYOUT.stride(), <(u32, f64, f16)>::LAYOUT.stride()],
        [16, 8, 24]
    );
    assert_eq!([<[Vec3<u32>; 2]>::LAYOUT.stride(), <[f32; 3]>::LAYOUT.stride(), f16::LAYOUT.stride()], [32, 12, 2]);
}

#[test]
fn structs_come_apart_and_together() {
    agrees(
        &upto(5).into_iter().map(particle).collect::<Vec<_>>(),
        |p| {
            let p = p.fields();
            let [first, second] = p.history.fields();
            let history = val([second, val(StepFields(first.fields().0 + 1, val(3)))]);
            val(ParticleFields { is_alive: !p.is_alive, position: p.position * p.mass, history, ..p })
        },
        |p| {
            let history = [p.history[1], Step(p.history[0].0 + 1, 3)];
            Particle { is_alive: !p.is_alive, position: Vector(p.position.0.map(|it| it * p.mass)), history, ..p }
        },
    );
}

#[test]
fn structs_are_constants_variables_and_choices() {
    agrees(
        &upto(4),
        |n| {
            let kept = var(particle(1));
            if_(n.eq(2), || kept.set(Val::zeroed()));
            n.eq(0).select::<Particle>(particle(8), kept)
        },
        |n| match n {
            0 => particle(8),
            2 => Particle::read(&[0; 48]),
            _ => particle(1),
        },
    );
}

fn passes_by_value<T: Data + std::fmt::Debug + PartialEq>(value: T) {
    let keep = kernel("keep", |before: Val<u32>, out: InOut<(T, u32)>, value: Val<T>, after: Val<u32>| {
        out.set(0, (value, before + after + out.len()));
    })
    .unwrap();
    for device in devices_for(&keep) {
        let mut out = device.zeros(1).unwrap();
        keep.run(device, (10, &mut out, value, 200)).unwrap();
        assert_eq!(out.download().unwrap(), [(value, 211)], "on {}", device.info());
    }
}

#[test]
fn any_type_is_an_argument() {
    passes_by_value(particle(4));
    passes_by_value((-1i64, true, 0.1f64, u64::MAX - 5));
    passes_by_value((f16::from_f32(-2.5), Vector([f16::ONE, f16::MAX, f16::ZERO])));
}

#[test]
fn arguments_may_outgrow_push_constants() {
    passes_by_value::<[u32; 100]>(std::array::from_fn(|index| index as u32 * 3));
}

#[test]
fn vectors() {
    let vectors = [Vector([1.0f32, -2.0, 2.0]), Vector([0.0, 4.0, 0.0]), Vector([-8.0, 0.0, 6.0])];
    agrees(
        &pairs(&vectors, &vectors),
        |pair| {
            let (a, b) = pair.fields();
            let mask = a.lt(b);
            let unit = (a.normalize() * a.length()).round();
            val((
                a + b * 2.0,
                a * b.y(),
                a.dot(b),
                a.cross(b),
                unit,
                mask,
                mask.any(),
                mask.all(),
                mask.select(a, b),
                a.cast::<Vec3<i32>>(),
            ))
        },
        |(Vector(a), Vector(b))| {
            let each = |f: &dyn Fn(usize) -> f32| Vector([0, 1, 2].map(f));
            let mask = [0, 1, 2].map(|i| a[i] < b[i]);
            (
                each(&|i| a[i] + b[i] * 2.0),
                each(&|i| a[i] * b[1]),
                each(&|i| a[i] * b[i]).0.iter().sum(),
                each(&|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]),
                Vector(a),
                Vector(mask),
                mask.contains(&true),
                !mask.contains(&false),
                each(&|i| a[i].min(b[i])),
                Vector(a.map(|it| it as i32)),
            )
        },
    );
}

#[test]
fn integer_vectors() {
    agrees(
        &[0, 3, -9],
        |n| {
            let v = vec4(n, n + 1, -7, 100);
            val((v / n, v % 4, v >> 33, !v & n, v.sum(), vec2(v.w(), v.z()), Val::<Vec2<i32>>::splat(v.x())))
        },
        |n| {
            let v = [n, n + 1, -7, 100];
            let each = |f: &dyn Fn(i32) -> i32| Vector(v.map(f));
            let quotients = each(&|it| it.checked_div(n).unwrap_or(it));
            (
                quotients,
                each(&|it| it % 4),
                each(&|it| it >> 1),
                each(&|it| !it & n),
                v.iter().sum(),
                Vector([100, -7]),
                Vector([n, n]),
            )
        },
    );
}
