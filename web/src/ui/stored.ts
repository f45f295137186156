/** A value that outlives the page, in this browser. */
export class Stored<T> {
  private readonly key: string;
  value: T;

  constructor(name: string, initial: T) {
    this.key = `uir.${name}`;
    const text = localStorage.getItem(this.key);
    this.value = text === null ? initial : (JSON.parse(text) as T);
  }

  set(value: T): void {
    this.value = value;
    try {
      localStorage.setItem(this.key, JSON.stringify(value));
    } catch {
      // Over the browser's quota. Better nothing after a reload than an older value.
      localStorage.removeItem(this.key);
    }
  }
}
