//! Huge pages for large columns. Faulting memory in 4 KiB at a time is otherwise a quarter of the
//! time that it takes to read and describe a large table.

/// Asks Linux to back the vector's unused room with huge pages. Elsewhere it does nothing.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub(crate) fn advise<T>(values: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let room = values.spare_capacity_mut();
        let (bytes, start) = (size_of_val(room), room.as_mut_ptr().cast::<u8>());
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        let length = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            #[allow(unsafe_code)]
            // SAFETY: `skipped + length <= bytes`, so the range lies in memory that is borrowed
            // mutably here, and this advice changes neither its contents nor its validity. A
            // refusal is harmless, so the result is not checked.
            unsafe {
                libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE)
            };
        }
    }
}
