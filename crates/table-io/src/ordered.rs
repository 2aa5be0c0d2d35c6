//! Works on items in parallel and hands on the results in order.
//!
//! No task ever waits for another. One that finds the source or the sink taken, or the window
//! full, just ends, and whoever frees them starts a new one. So the closures may use rayon too.

use std::collections::VecDeque;
use std::sync::Mutex;

use rayon::Scope;

use crate::input::lock;

struct Pipeline<I, W, S, R, E> {
    work: W,
    window: usize,
    state: Mutex<State<I, S, R, E>>,
}

struct State<I, S, R, E> {
    /// Absent while a task is reading, and after the last item.
    items: Option<I>,
    /// Absent while a task is sinking, and after a failure.
    sink: Option<S>,
    /// A slot for each item that is taken and not yet sunk.
    results: VecDeque<Option<R>>,
    sunk: usize,
    failure: Option<E>,
}

/// Calls `sink(work(item))` for each item, with at most `window` items under way, until it fails.
pub(crate) fn for_each<T, R: Send, E: Send>(
    items: impl Iterator<Item = T> + Send,
    window: usize,
    work: impl Fn(T) -> R + Sync,
    sink: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let (items, sink) = (Some(items), Some(sink));
    let state = Mutex::new(State { items, sink, results: VecDeque::new(), sunk: 0, failure: None });
    let pipeline = Pipeline { work, window, state };
    let run = || rayon::scope(|scope| pipeline.advance(scope));
    // Each thread's allocator keeps what it has freed, so idle threads would add to the memory.
    let few_threads = || rayon::ThreadPoolBuilder::new().num_threads(window).build().ok();
    match (window < rayon::current_num_threads()).then(few_threads).flatten() {
        Some(pool) => pool.install(run),
        None => run(),
    }
    lock(&pipeline.state).failure.take().map_or(Ok(()), Err)
}

impl<I, W, S, R, E> Pipeline<I, W, S, R, E>
where
    I: Iterator + Send,
    W: Fn(I::Item) -> R + Sync,
    S: FnMut(R) -> Result<(), E> + Send,
    R: Send,
    E: Send,
{
    fn advance<'a>(&'a self, scope: &Scope<'a>) {
        let Some((number, item)) = self.take() else { return };
        scope.spawn(|scope| self.advance(scope));
        let result = (self.work)(item);

        let mut state = lock(&self.state);
        let slot = number - state.sunk;
        state.results[slot] = Some(result);
        let Some(mut sink) = state.sink.take() else { return };
        while let Some(result) = state.results.front_mut().and_then(Option::take) {
            drop(state);
            let outcome = sink(result);
            state = lock(&self.state);
            if let Err(failure) = outcome {
                state.failure = Some(failure);
                return;
            }
            state.results.pop_front();
            state.sunk += 1;
            scope.spawn(|scope| self.advance(scope));
        }
        state.sink = Some(sink);
    }

    fn take(&self) -> Option<(usize, I::Item)> {
        let mut state = lock(&self.state);
        let has_room = state.failure.is_none() && state.results.len() < self.window;
        let mut items = state.items.take_if(|_| has_room)?;
        drop(state);
        let item = items.next()?;
        let mut state = lock(&self.state);
        state.items = Some(items);
        state.results.push_back(None);
        Some((state.sunk + state.results.len() - 1, item))
    }
}
