type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

export declare function isExactly<Expected>(): <Actual>(
  value: Actual,
  same: Same<Actual, Expected>,
) => void;
