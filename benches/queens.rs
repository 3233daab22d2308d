//! The queens methods on one thread: `cargo bench --bench queens`.

use criterion::Criterion;
use ferz_queens::{InstructionSet, Job, Method, Queens};

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let queens = |size| Queens::new(size).threads(1);

    for &method in Method::ALL.iter().filter(|method| method.does(Job::Count)) {
        let queens = queens(11).method(method);
        criterion.bench_function(&format!("count 11/{method}"), |bencher| {
            bencher.iter(|| assert_eq!(queens.count().unwrap(), 2680));
        });
        if method.does(Job::List) {
            criterion.bench_function(&format!("list 11/{method}"), |bencher| {
                bencher.iter(|| assert_eq!(queens.solutions().unwrap().flatten().count(), 2680));
            });
        }
    }
    for set in InstructionSet::available() {
        let queens = queens(15).method(Method::Simd).instruction_set(set);
        criterion.bench_function(&format!("count 15/simd/{set}"), |bencher| {
            bencher.iter(|| assert_eq!(queens.count().unwrap(), 2_279_184));
        });
    }
    criterion.final_summary();
}
